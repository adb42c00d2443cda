import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { previewRebuild, rebuildStale } from "../makers/rebuild.ts";
import { critique } from "./critique.ts";
import { checkpoint, decide, giveFeedback } from "./feedback.ts";
import { lookAt } from "./look.ts";
import { repair } from "./repair.ts";
import { verify } from "./verify.ts";

/** Checking, judging, repairing and rebuilding work of any kind. */
export const reviewPlugin: Plugin = {
  name: "review",
  tools: [checkpoint, verify, critique, giveFeedback, decide, repair, lookAt, previewRebuild],
  strategies: [rebuildStale],
  skills: skillsOf("creative/review"),
};
