import fs from "node:fs";
import { createRequire } from "node:module";

/** Playwright bundles graceful-fs, which replaces two functions of `node:fs` for the whole process. This puts them back. */
export function loadPlaywright(): typeof import("playwright-core") {
  const { close, closeSync } = fs;
  try {
    return createRequire(import.meta.url)("playwright-core");
  } finally {
    Object.assign(fs, { close, closeSync });
  }
}
