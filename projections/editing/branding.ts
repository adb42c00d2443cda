import type { Brand } from "../../schema/brand.ts";
import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { brandFiles } from "../canvas/brand.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, upstream } from "../canvas/graph.ts";
import { isBrand } from "../canvas/parts.ts";
import { connect } from "./commands.ts";
import { deleteEdge } from "./drafts.ts";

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
