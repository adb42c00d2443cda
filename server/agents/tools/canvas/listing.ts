import { brandsOn } from "../../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { edgesOf, nodesOf } from "../../../../projections/canvas/graph.ts";
import { isBrand } from "../../../../projections/canvas/parts.ts";
import { search, termsOf } from "../../../../projections/canvas/search.ts";
import { staleNodes } from "../../../../projections/canvas/stale.ts";
import type { Node } from "../../../../schema/node.ts";
import type { Run } from "../../../../schema/run.ts";
import { bytesOf } from "../../models/prompt.ts";
import { viewOf } from "./views.ts";

/** How much of a node's text a listing shows by default. */
const EXCERPT_BYTES = 160;
const VOICE_BYTES = 800;
const BEST_MATCHES = 20;

/** The text of a brand is its voice, which every writer needs. */
const excerptOf = (node: Node): number => (isBrand(node) ? VOICE_BYTES : EXCERPT_BYTES);

export interface NodeListing {
  nodes: Record<string, unknown>[];
  /** The ids of those that are there whole. */
  shown: string[];
  leftOut: number;
}

/**
 * Lists as many of the nodes as fit in `maxBytes`, in order. `textBytesOf` says how much of each one's text to include.
 */
export function listNodes(
  canvas: Canvas,
  nodes: Node[],
  maxBytes: number,
  textBytesOf: (node: Node) => number = excerptOf,
): NodeListing {
  const stale = staleNodes(canvas);
  const listing: NodeListing = { nodes: [], shown: [], leftOut: nodes.length };
  let left = maxBytes;
  for (const node of nodes) {
    let { view, whole } = viewOf(canvas, node, textBytesOf(node));
    if (bytesOf(view) > left) ({ view, whole } = viewOf(canvas, node, EXCERPT_BYTES));
    left -= bytesOf(view);
    if (left < 0) break;
    listing.nodes.push({ ...view, stale: stale.has(node.id) || undefined });
    if (whole) listing.shown.push(node.id);
    listing.leftOut--;
  }
  return listing;
}

/** Every node: those that the run was pointed at, its outputs, their neighbours, brands, matches, then the latest changed. */
export function byRelevance(canvas: Canvas, { nodes, outputs, request }: Run): Node[] {
  const all = [...canvas.nodes.values()];
  const neighbours = nodes.flatMap((id) => edgesOf(canvas, id)).flatMap(({ from, to }) => [from, to]);
  return [
    ...new Set([
      ...nodesOf(canvas, [...nodes, ...outputs.slice(-BEST_MATCHES), ...neighbours]),
      ...brandsOn(canvas),
      ...search(all, termsOf(request)).slice(0, BEST_MATCHES),
      ...all.sort((a, b) => b.changed.seq - a.changed.seq),
    ]),
  ];
}

/** Lists the whole canvas. The run's selected nodes share half of `maxBytes`. */
export function overviewOf(canvas: Canvas, run: Run, maxBytes: number): NodeListing {
  const selected = new Set(run.nodes);
  const share = Math.max(EXCERPT_BYTES, Math.floor(maxBytes / 2 / selected.size));
  return listNodes(canvas, byRelevance(canvas, run), maxBytes, (node) =>
    Math.max(selected.has(node.id) ? share : 0, excerptOf(node)),
  );
}
