import type { Canvas } from "../../canvas/canvas.ts";
import { nameOf } from "../../canvas/naming.ts";
import { clip } from "../../values/excerpt.ts";

/** How a finding names a node. */
export function quoted(canvas: Canvas, id = ""): string {
  const node = canvas.nodes.get(id);
  return `“${clip(node ? nameOf(node) : id, 60)}”`;
}
