import { foreignKeys } from "../../../../projections/values/foreign.ts";
import { type Box, centreOf, type Point } from "../../../../projections/values/geometry.ts";
import type { Edge, Side } from "../../../../schema/edge.ts";

const OUTWARD: Record<Side, Point> = {
  top: { x: 0, y: -1 },
  right: { x: 1, y: 0 },
  bottom: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
};
const HEAD = 9;
const CLEARANCE = 3;

/** The sides of two boxes that face each other across the wider gap. Horizontal links are preferred. */
function facing(from: Box, to: Box): [Side, Side] {
  const [a, b] = [centreOf(from), centreOf(to)];
  const across = Math.abs(b.x - a.x) - (from.width + to.width) / 2;
  const down = Math.abs(b.y - a.y) - (from.height + to.height) / 2;
  if (across > 40 || across >= down) return b.x >= a.x ? ["right", "left"] : ["left", "right"];
  return b.y >= a.y ? ["bottom", "top"] : ["top", "bottom"];
}

/** The point that lies `distance` out from the middle of a side. */
function outFrom(box: Box, side: Side, distance: number): Point {
  const { x, y } = centreOf(box);
  const out = OUTWARD[side];
  return { x: x + out.x * (box.width / 2 + distance), y: y + out.y * (box.height / 2 + distance) };
}

const pathData = (...points: Point[]): string => points.map(({ x, y }) => `${x} ${y}`).join(" ");

function arrowhead(box: Box, side: Side): string {
  const base = outFrom(box, side, CLEARANCE + HEAD);
  const wing = (sign: number): Point => ({
    x: base.x + sign * OUTWARD[side].y * (HEAD / 2),
    y: base.y + sign * OUTWARD[side].x * (HEAD / 2),
  });
  return `M${pathData(outFrom(box, side, CLEARANCE), wing(1), wing(-1))}Z`;
}

/** An edge as SVG paths, and the place for its label. An imported edge keeps the arrowheads that its file gave it. */
export function curveOf(edge: Edge, from: Box, to: Box): { line: string; heads: string; middle: Point } {
  const sides: [Side, Side] = edge.from === edge.to ? ["right", "top"] : facing(from, to);
  const [fromSide, toSide] = [edge.fromSide ?? sides[0], edge.toSide ?? sides[1]];
  const { fromEnd, toEnd } = foreignKeys(edge.foreign);
  const fromGap = fromEnd === "arrow" ? CLEARANCE + HEAD : 0;
  const toGap = toEnd === "none" ? 0 : CLEARANCE + HEAD;
  const start = outFrom(from, fromSide, fromGap);
  const end = outFrom(to, toSide, toGap);
  const bend = Math.min(160, Math.hypot(end.x - start.x, end.y - start.y) / 2.4);
  const first = outFrom(from, fromSide, fromGap + bend);
  const second = outFrom(to, toSide, toGap + bend);
  const halfway = (axis: keyof Point): number => (start[axis] + 3 * first[axis] + 3 * second[axis] + end[axis]) / 8;
  return {
    line: `M${pathData(start)}C${pathData(first, second, end)}`,
    heads: (fromGap > 0 ? arrowhead(from, fromSide) : "") + (toGap > 0 ? arrowhead(to, toSide) : ""),
    middle: { x: halfway("x"), y: halfway("y") },
  };
}
