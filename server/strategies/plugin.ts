import { libraryModeOf } from "../../projections/canvas/runs.ts";
import type { Plugin } from "../agents/plugins/plugin.ts";
import type { Tool } from "../agents/plugins/tool.ts";
import type { RunHooks } from "../agents/session/services.ts";
import { STARTERS } from "./blueprints/starters.ts";
import { precedentsFor } from "./library/advice.ts";
import { evidenceOfScript } from "./library/evidence.ts";
import type { Library } from "./library/library.ts";
import type { StrategyServices } from "./library/listing.ts";
import { PRACTICE_TOOLS, practice } from "./practice/practice.ts";
import { routeToLibrary } from "./solving/route.ts";
import { solver } from "./solving/solver.ts";
import { checkStep, planWithLibrary, recordAttempt } from "./solving/steps.ts";
import { comfyCompose, comfyNodes, comfyRun } from "./tools/comfyui.ts";
import { checkWants, saveStrategy, searchLibrary, useStrategy } from "./tools/strategies.ts";

const TOOLS: Tool[] = [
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

const whileOff: Tool["forbids"] = (canvas, actor) =>
  libraryModeOf(canvas, actor) === "off" ? "This run was started with the library off." : undefined;

/** The strategy library, its solver, practice, and ComfyUI. */
export const strategiesPlugin: Plugin = {
  name: "strategies",
  tools: TOOLS.map((tool) => (tool.family === "library" ? { ...tool, forbids: whileOff } : tool)),
  strategies: [solver, practice, ...Object.entries(STARTERS).map(([id, blueprint]) => ({ id, ...blueprint }))],
};

/** How the library takes part in every run. */
export const libraryHooks = (library: Library, services: StrategyServices): RunHooks => ({
  route: (session, request) => routeToLibrary(library, services, session, request),
  advise: (session) => precedentsFor(library, session),
  afterScript: evidenceOfScript,
});
