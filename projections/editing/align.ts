import type { Draft } from "../../schema/events.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { boundsOf } from "../values/geometry.ts";
import { move, outermost } from "./commands.ts";

export type Axis = "x" | "y";

export const EXTENT = { x: "width", y: "height" } as const;

/** Lines nodes up along an axis: at their start (0), middle (0.5) or end (1). */
export function align(canvas: Canvas, ids: Iterable<string>, axis: Axis, at: 0 | 0.5 | 1): Draft[] {
  const nodes = outermost(canvas, ids);
  const bounds = boundsOf(nodes);
  const line = bounds[axis] + at * bounds[EXTENT[axis]];
  return move(
    canvas,
    nodes.map((node) => [node.id, { x: node.x, y: node.y, [axis]: line - at * node[EXTENT[axis]] }]),
  );
}

/** Makes the gaps between nodes equal, within the room that they take now. */
export function distribute(canvas: Canvas, ids: Iterable<string>, axis: Axis): Draft[] {
  const nodes = outermost(canvas, ids).sort((a, b) => a[axis] - b[axis]);
  const bounds = boundsOf(nodes);
  const extent = EXTENT[axis];
  const gap = (bounds[extent] - nodes.reduce((sum, node) => sum + node[extent], 0)) / (nodes.length - 1);
  let next = bounds[axis];
  return move(
    canvas,
    nodes.map((node) => {
      const place = { x: node.x, y: node.y, [axis]: next };
      next += node[extent] + gap;
      return [node.id, place];
    }),
  );
}
