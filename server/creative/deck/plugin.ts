import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { buildDeck } from "./build.ts";
import { designSlide } from "./design.ts";
import { editDeck } from "./edit.ts";
import { fitSlides } from "./fit.ts";
import { pdf, pptx } from "./formats.ts";
import { importDeck, pptxReader } from "./import-deck.ts";
import { outlineToDeck } from "./outline-to-deck.ts";
import { noConflicts, resolveConflicts } from "./resolve.ts";
import { slidePreviews, slidesFit } from "./review.ts";

/** Slides: from an outline or HTML to a PowerPoint file or a PDF. */
export const deckPlugin: Plugin = {
  name: "deck",
  tools: [buildDeck, editDeck, resolveConflicts, fitSlides, designSlide, importDeck],
  readers: [pptxReader],
  checks: [noConflicts, slidesFit],
  previews: [slidePreviews],
  strategies: [outlineToDeck],
  formats: [pptx, pdf],
  skills: skillsOf("creative/deck"),
};
