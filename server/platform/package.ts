import { createRequire } from "node:module";
import { dirname, join } from "node:path";

const require = createRequire(import.meta.url);
const { name, version }: { name: string; version: string } = require("pentimento/package.json");

/** How Pentimento introduces itself to other programs. */
export const PRODUCT = { name, version };

/** Resolved by the package's own name, which works both from the source and from `dist`. */
export const PACKAGE_ROOT = dirname(require.resolve("pentimento/package.json"));

/** The `skills` folder of a feature under `server/`. Its files are read from the source, since `dist` has only code. */
export const skillsOf = (feature: string): string => join(PACKAGE_ROOT, "server", feature, "skills");
