import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { sourcesOf } from "../../../projections/canvas/parts.ts";
import type { Node } from "../../../schema/node.ts";

/** The nodes, with the pictures and styles that they show. */
export function withShown(canvas: Canvas, nodes: Node[]): Node[] {
  const shown = nodes.flatMap(({ id }) =>
    sourcesOf(canvas, id).filter(({ node, edge }) => node.kind === "image" || edge.role === "style"),
  );
  return [...new Set([...nodes, ...shown.map(({ node }) => node)])];
}
