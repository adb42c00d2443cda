import type { Plugin } from "./agents/plugins/plugin.ts";
import { canvasPlugin } from "./agents/tools/plugin.ts";
import { animationPlugin } from "./creative/animation/plugin.ts";
import { brandPlugin } from "./creative/brand/plugin.ts";
import { codePlugin } from "./creative/code/plugin.ts";
import { deckPlugin } from "./creative/deck/plugin.ts";
import { documentsPlugin } from "./creative/documents/plugin.ts";
import { filesPlugin } from "./creative/files/plugin.ts";
import { filmPlugin } from "./creative/film/plugin.ts";
import { generationPlugin } from "./creative/generation/plugin.ts";
import { imagesPlugin } from "./creative/images/plugin.ts";
import { publishingPlugin } from "./creative/publishing/plugin.ts";
import { reviewPlugin } from "./creative/review/plugin.ts";
import { searchPlugin } from "./creative/search/plugin.ts";
import { sitePlugin } from "./creative/site/plugin.ts";
import { voicesPlugin } from "./creative/voices/plugin.ts";
import { demoPlugin } from "./demo/plugin.ts";
import { strategiesPlugin } from "./strategies/plugin.ts";

/** With no model, a request goes to the first script that matches it, so the order matters. */
export const BUILT_IN: Plugin[] = [
  canvasPlugin,
  reviewPlugin,
  generationPlugin,
  voicesPlugin,
  imagesPlugin,
  deckPlugin,
  filmPlugin,
  animationPlugin,
  sitePlugin,
  brandPlugin,
  documentsPlugin,
  searchPlugin,
  filesPlugin,
  publishingPlugin,
  codePlugin,
  strategiesPlugin,
  demoPlugin,
];
