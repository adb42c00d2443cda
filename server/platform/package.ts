import { createRequire } from "node:module";
import { dirname } from "node:path";

const require = createRequire(import.meta.url);
const { name, version }: { name: string; version: string } = require("pentimento/package.json");

/** How Pentimento introduces itself to other programs. */
export const PRODUCT = { name, version };

/** The package's own name finds its folder from the source as from `dist`. */
export const PACKAGE_ROOT = dirname(require.resolve("pentimento/package.json"));
