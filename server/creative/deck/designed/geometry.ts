import { boundsOfPoints, readPath } from "../../../../projections/render/design/path.ts";
import type { PathStep } from "../../../../projections/render/design/shapes.ts";
import { type Box, centreOf, type Point } from "../../../../projections/values/geometry.ts";
import type { Matrix } from "./snapshot.ts";

export const multiply = ([a, b, c, d, e, f]: Matrix, [g, h, i, j, k, l]: Matrix): Matrix => [
  a * g + c * h,
  b * g + d * h,
  a * i + c * j,
  b * i + d * j,
  a * k + c * l + e,
  b * k + d * l + f,
];

export const apply = ([a, b, c, d, e, f]: Matrix, { x, y }: Point): Point => ({
  x: a * x + c * y + e,
  y: b * x + d * y + f,
});

export const scaleOf = ([a, b, c, d]: Matrix): number => Math.sqrt(Math.abs(a * d - b * c));

/** Whether it only moves, turns and scales evenly, which is all that a shape with text can do. */
export const isSimilarity = ([a, b, c, d]: Matrix): boolean =>
  Math.abs(a - d) + Math.abs(b + c) < 0.01 * Math.hypot(a, b);

/** Where a box goes under a similarity. */
export function placeBox(box: Box, matrix: Matrix): Box & { rotation?: number } {
  const { x, y } = apply(matrix, centreOf(box));
  const [width, height] = [box.width * scaleOf(matrix), box.height * scaleOf(matrix)];
  const rotation = (Math.atan2(matrix[1], matrix[0]) * 180) / Math.PI;
  return { x: x - width / 2, y: y - height / 2, width, height, ...(Math.abs(rotation) > 0.01 && { rotation }) };
}

export const cornersOf = ({ x, y, width, height }: Box): Point[] => [
  { x, y },
  { x: x + width, y },
  { x: x + width, y: y + height },
  { x, y: y + height },
];

export const boundsUnder = (box: Box, matrix: Matrix): Box =>
  boundsOfPoints(cornersOf(box).map((point) => apply(matrix, point)));

export function intersection(a: Box, b: Box): Box {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)];
  const [right, bottom] = [Math.min(a.x + a.width, b.x + b.width), Math.min(a.y + a.height, b.y + b.height)];
  return { x, y, width: Math.max(0, right - x), height: Math.max(0, bottom - y) };
}

/** The radii run clockwise from the top left corner. */
export function roundedPath({ x, y, width, height }: Box, radii: Point[]): PathStep[] {
  const [a = { x: 0, y: 0 }, b = a, c = a, d = a] = radii;
  const [right, bottom] = [x + width, y + height];
  const arc = (radius: Point, toX: number, toY: number): string => `A${radius.x} ${radius.y} 0 0 1 ${toX} ${toY}`;
  return readPath(
    `M${x + a.x} ${y}H${right - b.x}${arc(b, right, y + b.y)}V${bottom - c.y}${arc(c, right - c.x, bottom)}H${x + d.x}${arc(d, x, bottom - d.y)}V${y + a.y}${arc(a, x + a.x, y)}Z`,
  );
}

export const mapPath = (path: PathStep[], move: (point: Point) => Point): PathStep[] =>
  path.map(({ command, points }) => ({ command, points: points.map(move) }));

export const polygonPath = (points: Point[]): PathStep[] => [
  ...points.map((point, index): PathStep => ({ command: index ? "line" : "move", points: [point] })),
  { command: "close", points: [] },
];

/** Points along a path, close enough together to stand for its curves. */
export function flatten(path: PathStep[]): Point[] {
  const flat: Point[] = [];
  for (const { points } of path) {
    const [from, [b, c, to]] = [flat.at(-1), points];
    if (!from || !b || !c || !to) {
      flat.push(...points);
      continue;
    }
    const count = Math.min(24, Math.ceil(Math.sqrt(Math.hypot(to.x - from.x, to.y - from.y)) * 1.5) + 1);
    for (let step = 1; step <= count; step++) {
      const [t, u] = [step / count, 1 - step / count];
      const at = (axis: "x" | "y"): number =>
        u ** 3 * from[axis] + 3 * u * t * (u * b[axis] + t * c[axis]) + t ** 3 * to[axis];
      flat.push({ x: at("x"), y: at("y") });
    }
  }
  return flat;
}

const edgesOf = (points: Point[]): [Point, Point][] =>
  points.map((point, index) => [point, points[(index + 1) % points.length] ?? point]);

const signedArea = (points: Point[]): number =>
  edgesOf(points).reduce((sum, [a, b]) => sum + a.x * b.y - b.x * a.y, 0) / 2;

export const polygonArea = (points: Point[]): number => Math.abs(signedArea(points));

/** The part of a polygon that lies inside a convex one (Sutherland–Hodgman). */
export function clipPolygon(subject: Point[], convex: Point[]): Point[] {
  const turn = Math.sign(signedArea(convex));
  if (turn === 0) return [];
  return edgesOf(convex).reduce((points, [a, b]) => {
    if (Math.hypot(b.x - a.x, b.y - a.y) < 1e-4) return points;
    const side = ({ x, y }: Point): number => turn * ((b.x - a.x) * (y - a.y) - (b.y - a.y) * (x - a.x));
    return edgesOf(points).flatMap(([from, to]) => {
      const [near, far] = [side(from), side(to)];
      const share = near / (near - far);
      const crossing = { x: from.x + (to.x - from.x) * share, y: from.y + (to.y - from.y) * share };
      return [...(near >= 0 ? [from] : []), ...(near * far < 0 ? [crossing] : [])];
    });
  }, subject);
}

export const contains = (polygon: Point[], { x, y }: Point): boolean =>
  edgesOf(polygon).filter(([a, b]) => a.y > y !== b.y > y && x < a.x + ((b.x - a.x) * (y - a.y)) / (b.y - a.y)).length %
    2 ===
  1;
