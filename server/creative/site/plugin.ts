import type { Plugin } from "../../agents/plugins/plugin.ts";
import { skillsOf } from "../../platform/package.ts";
import { editSite } from "./edit.ts";
import { siteZip } from "./formats.ts";
import { buildPage } from "./page.ts";
import { photosToGallery } from "./photos-to-gallery.ts";
import { linksResolve, pagePreviews } from "./review.ts";
import { screenshotPage } from "./screenshot.ts";
import { proposeStyles } from "./styles.ts";

/** Web pages: from sections to a zip that works offline. */
export const sitePlugin: Plugin = {
  name: "site",
  tools: [editSite, buildPage, proposeStyles, screenshotPage],
  checks: [linksResolve],
  previews: [pagePreviews],
  strategies: [photosToGallery],
  formats: [siteZip],
  skills: skillsOf("creative/site"),
};
