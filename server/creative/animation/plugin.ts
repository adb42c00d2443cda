import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { renderAnimation } from "./render-animation.ts";

/** Video takes that are made from HTML. */
export const animationPlugin: Plugin = {
  name: "animation",
  tools: [renderAnimation],
  skills: skillsOf("creative/animation"),
};
