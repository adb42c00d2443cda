import { type Axis, EXTENT } from "../../../projections/editing/align.ts";
import { type Box, boundsOf, type Point } from "../../../projections/values/geometry.ts";

/** An alignment line between two boxes. Its width or its height is zero. */
export type Guide = Box;

const linesOf = (box: Box, axis: Axis): number[] => [0, 0.5, 1].map((at) => box[axis] + at * box[EXTENT[axis]]);

function nearest(moving: Box, others: Box[], axis: Axis, reach: number): { by: number; line: number; other: Box }[] {
  const matches = others.flatMap((other) =>
    linesOf(other, axis).flatMap((line) => linesOf(moving, axis).map((own) => ({ by: line - own, line, other }))),
  );
  const [best] = matches.filter(({ by }) => Math.abs(by) <= reach).sort((a, b) => Math.abs(a.by) - Math.abs(b.by));
  return matches.filter(({ by }) => by === best?.by);
}

/** The nudge that lines an edge or the middle of `moving` up with one of another box, if that is within `reach`. */
export function snap(moving: Box, others: Box[], reach: number): { nudge: Point; guides: Guide[] } {
  const found = { x: nearest(moving, others, "x", reach), y: nearest(moving, others, "y", reach) };
  const nudge = { x: found.x[0]?.by ?? 0, y: found.y[0]?.by ?? 0 };
  const snapped = { ...moving, x: moving.x + nudge.x, y: moving.y + nudge.y };
  const guides = (["x", "y"] as const).flatMap((axis) =>
    [...new Set(found[axis].map(({ line }) => line))].map((line) => {
      const along = found[axis].filter((match) => match.line === line).map(({ other }) => other);
      return { ...boundsOf([snapped, ...along]), [axis]: line, [EXTENT[axis]]: 0 };
    }),
  );
  return { nudge, guides };
}
