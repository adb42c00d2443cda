import type { Plugin } from "../../agents/plugins/plugin.ts";
import { readAloud } from "./read-aloud.ts";

/** Speech that is made on this computer. */
export const voicesPlugin: Plugin = { name: "voices", tools: [readAloud] };
