import { type Box, centreOf, encloses, overlaps, type Point, padded } from "../../values/geometry.ts";
import { boundsOfPoints } from "./path.ts";
import type { Line, Panel, Shape, ShapeSide } from "./shapes.ts";

const SIDES: ShapeSide[] = ["top", "right", "bottom", "left"];
const NEAR = 3;

const isNear = (a?: Point, b?: Point): boolean => Boolean(a && b && Math.hypot(a.x - b.x, a.y - b.y) < NEAR);

function siteOf(box: Box, side: ShapeSide): Point {
  const { x, y } = centreOf(box);
  if (side === "left" || side === "right") return { x: side === "left" ? box.x : box.x + box.width, y };
  return { x, y: side === "top" ? box.y : box.y + box.height };
}

const canJoin = (shape: Shape): shape is Panel =>
  shape.kind === "panel" && !shape.path && !shape.rotation && shape.text !== undefined;

const isSquare = ({ points }: Line): boolean =>
  points.slice(1).every(({ x, y }, index) => {
    const before = points[index] ?? { x, y };
    return Math.min(Math.abs(before.x - x), Math.abs(before.y - y)) < 0.1;
  });

/** Glues each connector whose two ends are at the middles of shapes' sides, so that it follows them when they move. */
export function glueConnectors(shapes: Shape[]): void {
  const siteAt = (point: Point): NonNullable<Line["joins"]>[number] | undefined => {
    for (const [index, shape] of shapes.entries()) {
      if (!canJoin(shape)) continue;
      const side = SIDES.find((each) => isNear(siteOf(shape, each), point));
      if (!side) continue;
      shape.key = `shape${index}`;
      return { key: shape.key, side };
    }
  };
  const bent = shapes.filter((shape) => shape.kind === "line").filter(({ points }) => points.length > 2);
  const sharesEnd = (a: Line, b: Line): boolean => [0, -1].some((at) => isNear(a.points.at(at), b.points.at(at)));
  // LibreOffice routes a glued connector anew, which would lay two that cross on top of each other.
  const isCrossed = (line: Line): boolean =>
    bent.some(
      (other) => !sharesEnd(line, other) && overlaps(boundsOfPoints(line.points), boundsOfPoints(other.points)),
    );
  for (const shape of shapes) {
    if (shape.kind !== "line" || (bent.includes(shape) && (!isSquare(shape) || isCrossed(shape)))) continue;
    const [from, to] = [shape.points[0], shape.points.at(-1)].map((end) => end && siteAt(end));
    if (from && to) shape.joins = [from, to];
  }
}

/**
 * Mermaid spreads arrows along a box's side, where they cannot be glued. Where they all leave or all arrive, and each
 * can move without crossing or losing a label, this gathers them at the side's middle.
 */
export function gatherArrows(shapes: Shape[]): void {
  const boxes = shapes.filter(canJoin);
  const lines = shapes.filter((shape) => shape.kind === "line");
  const ends = lines.flatMap((line) =>
    [line.points, line.points.toReversed()].flatMap(([end, next], isLast) => {
      if (!end || !next) return [];
      const isUpright = Math.abs(next.x - end.x) < 0.1;
      const side: ShapeSide = isUpright ? (next.y > end.y ? "bottom" : "top") : next.x > end.x ? "right" : "left";
      const box = boxes.find((each) => each.stroke && encloses(padded(each, NEAR), boundsOfPoints([end])));
      return box ? { line, end, next, box, side, isLast, axis: isUpright ? ("x" as const) : ("y" as const) } : [];
    }),
  );
  for (const { box, side } of ends) {
    const site = siteOf(box, side);
    const together = ends.filter((each) => each.box === box && each.side === side);
    const canMove = ({ line, end, next, axis, isLast }: (typeof ends)[number]): boolean => {
      const leg = padded(boundsOfPoints([end, next, site]), 1);
      const isFree =
        line.points.length > 2 && isSquare(line) && !boxes.some((other) => other !== box && overlaps(other, leg));
      return (
        Boolean(line.arrow) && isLast === together[0]?.isLast && (isFree || Math.abs(end[axis] - site[axis]) < 0.1)
      );
    };
    if (!together.every(canMove)) continue;
    for (const { end, next, axis } of together) {
      Object.assign(end, site);
      next[axis] = site[axis];
    }
  }
}
