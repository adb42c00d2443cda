import type { Tool } from "../agents/plugins/tool.ts";
import { runCode } from "./code/run-code.ts";
import { buildDeck } from "./deck/build.ts";
import { fitSlides } from "./deck/fit.ts";
import { readDocument } from "./documents/read-document.ts";
import { fetchPage, searchWeb } from "./documents/web.ts";
import { exportFile, listFiles, writeFile } from "./files/tools.ts";
import { makeClip } from "./film/clip.ts";
import { cutFilm } from "./film/cut.ts";
import { planShots } from "./film/shots.ts";
import { generateImage } from "./generation/image.ts";
import { generateSpeech } from "./generation/speech.ts";
import { generateVideo } from "./generation/video.ts";
import { checkPictures } from "./images/check.ts";
import { composeImages } from "./images/compose.ts";
import { drawChart, drawDiagram, renderMarkup } from "./images/render.ts";
import { transformImage } from "./images/transform.ts";
import { previewRebuild } from "./makers/rebuild.ts";
import { lookAt } from "./review/look.ts";
import { buildPage } from "./site/page.ts";
import { screenshotPage } from "./site/screenshot.ts";
import { proposeStyles } from "./site/styles.ts";

/** The tools that make work, as against those that arrange the canvas or direct a run. */
export const MAKING_TOOLS: Tool[] = [
  generateImage,
  generateVideo,
  generateSpeech,
  transformImage,
  composeImages,
  renderMarkup,
  drawChart,
  drawDiagram,
  checkPictures,
  buildDeck,
  fitSlides,
  buildPage,
  proposeStyles,
  planShots,
  makeClip,
  cutFilm,
  readDocument,
  listFiles,
  writeFile,
  exportFile,
  fetchPage,
  searchWeb,
  screenshotPage,
  runCode,
  lookAt,
  previewRebuild,
];
