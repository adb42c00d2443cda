import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { membersOf, sourcesOf } from "../../../projections/canvas/parts.ts";
import { type DeckSource, deckSource } from "../../../projections/render/deck/deck.ts";
import { deckHolding, slidesIn } from "../../../projections/render/deck/members.ts";
import { homeOf, pagesOf, picturesIn, type SiteSource, siteSource } from "../../../projections/render/site/site.ts";
import type { Node } from "../../../schema/node.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";

/** A file that is put together from several nodes. */
interface Deliverable<Source = unknown> {
  extension: string;
  type: string;
  /** What it is made of, as plain data, and the nodes that this comes from. */
  gather(canvas: Canvas, node: Node): { source: Source; parts: Node[] };
  write(source: Source, files: AssetFiles, signal?: AbortSignal): Promise<Uint8Array>;
}

/** The nodes, with the pictures and styles that they show. */
function withShown(canvas: Canvas, nodes: Node[]): Node[] {
  const shown = nodes.flatMap(({ id }) =>
    sourcesOf(canvas, id).filter(({ node, edge }) => node.kind === "image" || edge.role === "style"),
  );
  return [...new Set([...nodes, ...shown.map(({ node }) => node)])];
}

const pptx: Deliverable<DeckSource> = {
  extension: "pptx",
  type: "application/vnd.openxmlformats-officedocument.presentationml.presentation",
  gather(canvas, node) {
    const others =
      node.kind === "deck"
        ? slidesIn(canvas, node.id).map((part) => part.node)
        : [deckHolding(canvas, node.id) ?? node];
    return { source: deckSource(canvas, node), parts: withShown(canvas, [node, ...others]) };
  },
  write: async (deck, files, signal) =>
    runInWorker(
      "pptx",
      [
        deck,
        await pathsOf(
          files,
          deck.slides.flatMap(({ pictures }) => pictures),
        ),
      ],
      signal,
    ),
};

const site: Deliverable<SiteSource> = {
  extension: "zip",
  type: "application/zip",
  gather(canvas, node) {
    const pages = pagesOf(canvas, homeOf(canvas, node));
    const sections = pages.flatMap(({ id }) => membersOf(canvas, id).map((part) => part.node));
    return { source: siteSource(canvas, node), parts: withShown(canvas, [...pages, ...sections]) };
  },
  write: async (source, files, signal) =>
    runInWorker("site", [source, await pathsOf(files, picturesIn(source.pages))], signal),
};

export const DELIVERABLES: Record<"pptx" | "site", Deliverable> = { pptx, site };

export const formatFor = ({ kind }: Node): keyof typeof DELIVERABLES => (kind === "page" ? "site" : "pptx");
