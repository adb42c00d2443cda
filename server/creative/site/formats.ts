import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { membersOf } from "../../../projections/canvas/parts.ts";
import { filesIn, homeOf, pagesOf, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import { defineFormat } from "../../agents/plugins/plugin.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { withShown } from "../files/parts.ts";
import jobs from "./jobs.ts";
/** The nodes that the site of this page is made of. */
export function partsOfSite(canvas: Canvas, page: Node): Node[] {
  const pages = pagesOf(canvas, homeOf(canvas, page));
  const sections = pages.flatMap(({ id }) => membersOf(canvas, id).map((part) => part.node));
  return withShown(canvas, [...pages, ...sections]);
}

export const siteZip = defineFormat({
  name: "site",
  title: "Website",
  extension: "zip",
  type: "application/zip",
  kinds: ["page"],
  isWhole: (canvas, node) => homeOf(canvas, node) === node,
  gather: (canvas, node) => ({ source: siteSource(canvas, node), parts: partsOfSite(canvas, node) }),
  async write(site, { files, signal, warn }) {
    for (const warning of await runInWorker(jobs, "siteWarnings", [site], signal)) warn(warning);
    return runInWorker(jobs, "writeSite", [site, await pathsOf(files, filesIn(site))], signal);
  },
});
