import type { Tool } from "../agents/plugins/tool.ts";
import { PRACTICE_TOOLS } from "./practice/practice.ts";
import { checkStep, planWithLibrary, recordAttempt } from "./solving/steps.ts";
import { comfyCompose, comfyNodes, comfyRun } from "./tools/comfyui.ts";
import { checkWants, saveStrategy, searchLibrary, useStrategy } from "./tools/strategies.ts";

export const LIBRARY_TOOLS: Tool[] = [
  searchLibrary,
  useStrategy,
  saveStrategy,
  checkWants,
  comfyNodes,
  comfyCompose,
  comfyRun,
  planWithLibrary,
  checkStep,
  recordAttempt,
  ...PRACTICE_TOOLS,
];
