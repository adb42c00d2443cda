import type { Plugin } from "../../agents/plugins/plugin.ts";
import { runCode } from "./run-code.ts";

/** Agents' JavaScript, in a sandbox. */
export const codePlugin: Plugin = {
  name: "code",
  tools: [runCode],
};
