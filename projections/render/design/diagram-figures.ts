import type { Element } from "hast";
import { centreOf, type Point } from "../../values/geometry.ts";
import { type DiagramScope, numberIn, paintIn, placed } from "./diagram-scope.ts";
import { boundsOfPoints, readPath } from "./path.ts";
import type { Line, Panel } from "./shapes.ts";

/** Turns the figures in Mermaid's SVG into shapes. Boxes, ellipses and diamonds become the ones that PowerPoint knows. */

function dataOf({ tagName, properties }: Element): string {
  const at = (name: string): number => numberIn(properties[name]);
  const [rx, ry] = [at("r") || at("rx"), at("r") || at("ry")];
  switch (tagName) {
    case "rect":
      return `M${at("x")} ${at("y")}h${at("width")}v${at("height")}h${-at("width")}z`;
    case "circle":
    case "ellipse":
      return `M${at("cx") - rx} ${at("cy") - ry}h${2 * rx}v${2 * ry}h${-2 * rx}z`;
    case "line":
      return `M${at("x1")} ${at("y1")}L${at("x2")} ${at("y2")}`;
    case "polygon":
    case "polyline":
      return `M${properties.points}${tagName === "polygon" ? "z" : ""}`;
    default:
      return tagName === "path" ? `${properties.d ?? ""}` : "";
  }
}

/** An arc of a small radius, up to the point where it ends. */
const CORNER = /A[0-7](?:\.\d+)?,[\d.]+ 0 0,[01] /g;

/** The points of an open path that is straight but for rounded corners, which are made sharp. */
function cornersOf(data: string, { transform }: DiagramScope): Point[] | undefined {
  if (/[ACQST]/i.test(data.replace(CORNER, ""))) return undefined;
  const [start, ...steps] = readPath(data.replace(CORNER, "T"), transform);
  const points = [...(start?.points ?? [])];
  for (const [index, { command, points: next }] of steps.entries()) {
    const [before, last, end] = [points.at(-2), points.at(-1), next.at(-1)];
    if (!last || !end || command === "move") return undefined;
    if (command === "curve") {
      if (!before) return undefined;
      points[points.length - 1] = Math.abs(before.x - last.x) < 0.1 ? { ...last, y: end.y } : { ...last, x: end.x };
    }
    if (command === "line" || steps[index + 1]?.command !== "line") points.push(end);
  }
  return points.length > 1 ? points : undefined;
}

function isDiamond(points: Point[]): boolean {
  const { x, y } = centreOf(boundsOfPoints(points));
  return points.length === 4 && points.every((point) => Math.min(Math.abs(point.x - x), Math.abs(point.y - y)) < 0.1);
}

export function figureShape(element: Element, scope: DiagramScope): Panel | Line | undefined {
  const { tagName, properties } = element;
  const steps = readPath(dataOf(element), scope.transform);
  const points = steps.flatMap((step) => step.points);
  const { scale, rotation } = placed(scope, { x: 0, y: 0 });
  const weight = numberIn(scope.style.strokeWidth ?? 1) * scale;
  const fill = tagName === "line" || points.length < 3 ? undefined : paintIn(scope, "fill");
  const stroke = weight > 0 ? paintIn(scope, "stroke") : undefined;
  if (points.length < 2 || !(fill || stroke)) return undefined;

  const [length = 0, gap = length] = `${scope.style.strokeDashArray}`.split(/[ ,]+/).map(numberIn);
  const dash: Panel["dash"] =
    length > 0 && gap > 0 ? [Math.max(length, 3) * scale, Math.max(gap, 3) * scale] : undefined;
  const corners = fill ? undefined : cornersOf(dataOf(element), scope);
  if (corners && stroke) return { kind: "line", points: corners, paint: stroke, weight, dash };

  const box = boundsOfPoints(points);
  const panel: Panel = { kind: "panel", ...box, fill, stroke, weight, dash };
  const radius = numberIn(properties.rx) * scale;
  if (tagName === "circle" || tagName === "ellipse") return { ...panel, outline: "ellipse" };
  if (tagName === "rect" && rotation % 90 === 0) return radius ? { ...panel, outline: "rounded", radius } : panel;
  if (tagName === "polygon" && isDiamond(points)) return { ...panel, outline: "diamond" };
  const path = steps.map((step) => ({
    ...step,
    points: step.points.map(({ x, y }) => ({ x: x - box.x, y: y - box.y })),
  }));
  return { ...panel, path };
}

/** The line with the figure as its own arrowhead, if that is a solid triangle at its end. */
export function withArrowhead(line: Line, { path = [], fill, x, y }: Panel): Line | undefined {
  const corners = path.flatMap(({ points }) => points.map((point) => ({ x: point.x + x, y: point.y + y })));
  const [from, end] = line.points.slice(-2);
  if (!from || !end || line.arrow || corners.length !== 3 || fill !== line.paint) return undefined;
  const distance = (a: Point, b: Point): number => Math.hypot(a.x - b.x, a.y - b.y);
  const [tip = end, base = end] = corners.sort((a, b) => distance(b, from) - distance(a, from));
  if (distance(tip, end) > distance(tip, base)) return undefined;
  return { ...line, points: [...line.points.slice(0, -1), tip], arrow: true };
}
