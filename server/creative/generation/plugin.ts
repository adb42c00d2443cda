import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { generateImage } from "./image.ts";
import { openAi } from "./openai-media.ts";
import { seedance } from "./seedance.ts";
import { generateSpeech } from "./speech.ts";
import { generateVideo } from "./video.ts";

/** Pictures, speech and video from paid services. */
export const generationPlugin: Plugin = {
  name: "generation",
  tools: [generateImage, generateVideo, generateSpeech],
  providers: [openAi, seedance],
  skills: skillsOf("creative/generation"),
};
