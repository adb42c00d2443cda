import type { Script } from "./agents/plugins/script.ts";
import type { Tool } from "./agents/plugins/tool.ts";
import { connectNodes, disconnectNodes, groupNodes, layOutNodes } from "./agents/tools/canvas/arrange.ts";
import { branchNode, commentOnNode, deleteNodes, selectNode, updateNode } from "./agents/tools/canvas/change.ts";
import { createNodes } from "./agents/tools/canvas/create.ts";
import { readCanvas, readNodes, searchNodes } from "./agents/tools/canvas/read.ts";
import { delegate } from "./agents/tools/run/delegate.ts";
import { forget, remember, rememberPreference } from "./agents/tools/run/memory.ts";
import { oneTool } from "./agents/tools/run/one-tool.ts";
import { ask, setPlan } from "./agents/tools/run/plan-and-ask.ts";
import { reply } from "./agents/tools/run/reply.ts";
import { loadSkill } from "./agents/tools/run/skill.ts";
import { outlineToDeck } from "./creative/deck/outline-to-deck.ts";
import { scriptToAnimatic } from "./creative/film/script-to-animatic.ts";
import { rebuildStale } from "./creative/makers/rebuild.ts";
import { MAKING_TOOLS } from "./creative/plugins.ts";
import { critique } from "./creative/review/critique.ts";
import { checkpoint, decide, giveFeedback } from "./creative/review/feedback.ts";
import { repair } from "./creative/review/repair.ts";
import { verify } from "./creative/review/verify.ts";
import { photosToGallery } from "./creative/site/photos-to-gallery.ts";
import { designer } from "./demo/designer.ts";
import { writer } from "./demo/writer.ts";
import { LIBRARY_TOOLS } from "./strategies/plugin.ts";
import { practice } from "./strategies/practice/practice.ts";
import { solver } from "./strategies/solving/solver.ts";

/** Every built-in tool. */
export const TOOLS: Tool[] = [
  readCanvas,
  searchNodes,
  readNodes,
  createNodes,
  updateNode,
  branchNode,
  selectNode,
  deleteNodes,
  connectNodes,
  disconnectNodes,
  groupNodes,
  layOutNodes,
  commentOnNode,
  checkpoint,
  verify,
  critique,
  giveFeedback,
  decide,
  repair,
  setPlan,
  ask,
  reply,
  delegate,
  loadSkill,
  remember,
  rememberPreference,
  forget,
  ...MAKING_TOOLS,
  ...LIBRARY_TOOLS,
];

/** Every built-in way to drive a run without a model. */
export const SCRIPTS: Script[] = [
  oneTool,
  rebuildStale,
  outlineToDeck,
  scriptToAnimatic,
  photosToGallery,
  solver,
  practice,
  designer,
  writer,
];
