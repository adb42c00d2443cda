import type { Brand } from "../../schema/brand.ts";
import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { invalid, Refused } from "../../schema/refusal.ts";
import { brandFiles } from "../canvas/brand.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, nodeIn, upstream } from "../canvas/graph.ts";
import { nameOf } from "../canvas/naming.ts";
import { isBrand } from "../canvas/parts.ts";
import { connect } from "./commands.ts";
import { deleteEdge } from "./drafts.ts";

export function brandNode(canvas: Canvas, id: string): Node {
  const node = nodeIn(canvas, id);
  if (!isBrand(node)) throw new Refused(invalid(`"${nameOf(node)}" is not a brand. The tool set_brand makes one.`));
  return node;
}

/** The fields of a node that holds this brand. Listing its files in `outputs` keeps them with the node. */
export const brandFields = (brand: Brand, node?: Node): { params: Record<string, unknown>; outputs: string[] } => ({
  params: { ...node?.params, brand: JSON.parse(JSON.stringify(brand)) },
  outputs: brandFiles(brand),
});

const unlink = (canvas: Canvas, whole: string): Draft[] =>
  edgesOf(canvas, whole)
    .filter(({ from, to }) => to === whole && isBrand(canvas.nodes.get(from)))
    .map(({ id }) => deleteEdge(id));

/** Decks and sites are drawn from their brand each time, so they refer to it and never go stale. */
export const applyBrand = (canvas: Canvas, brand: string, whole: string, edge: string): Draft[] => [
  ...unlink(canvas, whole),
  connect(edge, brand, whole, "reference", { role: "brand" }),
];

/** Earlier versions lose theirs too, since a version without a brand has that of the one before it. */
export const removeBrand = (canvas: Canvas, whole: string): Draft[] =>
  [whole, ...upstream(canvas, whole, ["lineage"])].flatMap((id) => unlink(canvas, id));
