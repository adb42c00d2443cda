import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { makeClip } from "./clip.ts";
import { cutFilm } from "./cut.ts";
import { mp4 } from "./formats.ts";
import { framePreviews, voicesFit } from "./review.ts";
import { scriptToAnimatic } from "./script-to-animatic.ts";
import { planShots } from "./shots.ts";

/** Films: from a script to shots, clips and a cut. */
export const filmPlugin: Plugin = {
  name: "film",
  tools: [planShots, makeClip, cutFilm],
  checks: [voicesFit],
  previews: [framePreviews],
  strategies: [scriptToAnimatic],
  formats: [mp4],
  skills: skillsOf("creative/film"),
};
