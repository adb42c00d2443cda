import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { acrossAClip } from "./across-a-clip.ts";
import { makeClip } from "./clip.ts";
import { cutFilm } from "./cut.ts";
import { editVideo } from "./edit-video.ts";
import { mp4, otio, srt } from "./formats.ts";
import { grabFrame, joinFrames } from "./frame-tools.ts";
import { framePreviews, voicesFit } from "./review.ts";
import { scriptToAnimatic } from "./script-to-animatic.ts";
import { planShots } from "./shots.ts";
import { synthesizeSound } from "./synthesize-sound.ts";

/** Films: from a script to shots, clips and a cut. */
export const filmPlugin: Plugin = {
  name: "film",
  tools: [planShots, makeClip, cutFilm, editVideo, grabFrame, joinFrames, synthesizeSound],
  checks: [voicesFit],
  previews: [framePreviews],
  strategies: [scriptToAnimatic, acrossAClip],
  formats: [mp4, srt, otio],
  skills: skillsOf("creative/film"),
};
