import type { Contents } from "../../core/projects/lifecycle.ts";
import { readJsonCanvas } from "../json-canvas/read.ts";

/** Readers throw `Refused`, naming the place in the file. */
export const IMPORTS = {
  "json-canvas": readJsonCanvas,
} satisfies Record<string, (file: Uint8Array) => Promise<Contents>>;
