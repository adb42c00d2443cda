import { brandOf } from "../../../projections/canvas/brand.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { sourcesOf } from "../../../projections/canvas/parts.ts";
import type { Node } from "../../../schema/node.ts";

/** The nodes, with the pictures, styles and brands that they show. */
export function withShown(canvas: Canvas, nodes: Node[]): Node[] {
  const shown = nodes.flatMap(({ id }) =>
    sourcesOf(canvas, id).filter(({ node, edge }) => node.kind === "image" || edge.role === "style"),
  );
  const brands = nodes.flatMap((node) => brandOf(canvas, node)?.node ?? []);
  return [...new Set([...nodes, ...shown.map(({ node }) => node), ...brands])];
}
