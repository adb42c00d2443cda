import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { buildDeck } from "./build.ts";
import { fitSlides } from "./fit.ts";
import { pptx } from "./formats.ts";
import { outlineToDeck } from "./outline-to-deck.ts";
import { slidePreviews, slidesFit } from "./review.ts";

/** Slides: from an outline to a PowerPoint file. */
export const deckPlugin: Plugin = {
  name: "deck",
  tools: [buildDeck, fitSlides],
  checks: [slidesFit],
  previews: [slidePreviews],
  strategies: [outlineToDeck],
  formats: [pptx],
  skills: skillsOf("creative/deck"),
};
