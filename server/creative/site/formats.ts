import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nodesOf } from "../../../projections/canvas/graph.ts";
import { filesIn, homeOf, namedIn, partsIn, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import { defineFormat } from "../../agents/plugins/plugin.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { withShown } from "../files/parts.ts";
import jobs from "./jobs.ts";

/** The nodes that the site of this page is made of. */
export function partsOfSite(canvas: Canvas, page: Node): Node[] {
  const site = siteSource(canvas, page);
  const written = [...partsIn(site.pages), ...site.files].map(({ id }) => id);
  const named = namedIn(site).flatMap(({ names }) => names.slice(0, 2));
  return withShown(canvas, nodesOf(canvas, [...new Set([...written, ...named])]));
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
    const { bytes, warnings } = await runInWorker(
      jobs,
      "writeSite",
      [site, await pathsOf(files, filesIn(site))],
      signal,
    );
    for (const warning of warnings) warn(warning);
    return bytes;
  },
});
