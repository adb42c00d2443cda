import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { checkPictures } from "./check.ts";
import { composeImages } from "./compose.ts";
import { drawChart, drawDiagram } from "./draw.ts";
import { renderMarkup } from "./render.ts";
import { transformImage } from "./transform.ts";

/** Pictures that are drawn or changed on this server. */
export const imagesPlugin: Plugin = {
  name: "images",
  tools: [transformImage, composeImages, renderMarkup, drawChart, drawDiagram, checkPictures],
  skills: skillsOf("creative/images"),
};
