import type { Canvas } from "../../../../projections/canvas/canvas.ts";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { type Box, boundsOf, freeSpot, type Point } from "../../../../projections/values/geometry.ts";
import type { Run } from "../../../../schema/run.ts";

const STAGE_GAP = 120;

type Size = Pick<Box, "width" | "height">;

function rightOf(boxes: Box[]): Point | undefined {
  const { x, y, width } = boundsOf(boxes);
  return boxes.length > 0 ? { x: x + width + STAGE_GAP, y } : undefined;
}

/**
 * Gives out places for the new nodes of one proposal: right of a node's inputs, or else under the run's first output,
 * or right of what the run was pointed at, or right of everything.
 */
export function placer(canvas: Canvas, run: Run): (size: Size, inputs?: Box[]) => Point {
  // Plain boxes are read many times faster than nodes, whose shapes vary.
  const taken = Array.from(canvas.nodes.values(), ({ x, y, width, height }) => ({ x, y, width, height }));
  let home: Point | undefined = nodesOf(canvas, run.outputs).find(({ provenance }) => provenance.seq > run.seq);
  return ({ width, height }, inputs = []) => {
    const { x, y } = rightOf(inputs) ?? home ?? rightOf(nodesOf(canvas, run.nodes)) ?? rightOf(taken) ?? { x: 0, y: 0 };
    const spot = freeSpot(taken, { x, y, width, height });
    taken.push({ x: spot.x, y: spot.y, width, height });
    home ??= spot;
    return spot;
  };
}

/** Finds a place for a single new node, as `placer` does. */
export const placeFor = (canvas: Canvas, run: Run, size: Size, inputs?: Box[]): Point =>
  placer(canvas, run)(size, inputs);
