import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { boundsOfPoints, readPath } from "../../../../projections/render/design/path.ts";
import type {
  Arrowhead,
  Fill,
  MeasuredStroke,
  Panel,
  PathStep,
  Shape,
} from "../../../../projections/render/design/shapes.ts";
import { type Box, boundsOf, centreOf, encloses, type Point, padded } from "../../../../projections/values/geometry.ts";
import { colorIn, evenStops, faded, lengthOf } from "./css.ts";
import {
  apply,
  clipPolygon,
  cornersOf,
  flatten,
  intersection,
  isSimilarity,
  mapPath,
  multiply,
  polygonPath,
  roundedPath,
  scaleOf,
} from "./geometry.ts";
import { type InlinePiece, paragraphOf, runStyle } from "./paragraphs.ts";
import { croppedPhoto, fitted } from "./photos.ts";
import {
  capture,
  clipped,
  type ElementScope,
  elementsIn,
  freeForm,
  isElement,
  outlineOf,
  type SceneItem,
  selectorOf,
  textIn,
} from "./scene.ts";
import type { ElementSnapshot } from "./snapshot.ts";

/** Turns the elements inside an SVG into shapes, connectors and labels. */

const NEVER_DRAWN =
  /^(?:defs|symbol|marker|mask|clipPath|pattern|filter|\w+Gradient|title|desc|style|script|metadata|animate\w*|set|use)$/;

/** `null` is a paint that PowerPoint cannot express. */
function paintOf(value: string, opacity: number, { scene }: ElementScope, box: Box): Fill | undefined | null {
  const id = value.match(/^url\("#(.*?)"\)/)?.[1];
  if (!id) return colorIn(value, opacity);
  const gradient = scene.gradients.get(id);
  const stops = (gradient?.children ?? [])
    .filter(isElement)
    .filter(({ tag }) => tag === "stop")
    .map(({ attributes, style }) => ({
      at: lengthOf(attributes.offset, 1),
      color: faded(style["stop-color"], opacity * Number(style["stop-opacity"])),
    }));
  if (!gradient || stops.length < 2 || gradient.attributes.gradientTransform) return null;
  const isAbsolute = gradient.attributes.gradientUnits === "userSpaceOnUse";
  const at = (name: string, usual: string): number => {
    const written = gradient.attributes[name] ?? usual;
    const [start, size] = name.includes("x") ? [box.x, box.width] : [box.y, box.height];
    return isAbsolute && !written.endsWith("%") ? (lengthOf(written) - start) / size : lengthOf(written, 1);
  };
  const angle = (Math.atan2(at("y2", "0%") - at("y1", "0%"), at("x2", "100%") - at("x1", "0%")) * 180) / Math.PI;
  return {
    stops: evenStops(stops),
    angle,
    centre: gradient.tag === "radialGradient" ? { x: at("cx", "50%"), y: at("cy", "50%") } : undefined,
  };
}

function radiiOf({ tag, style, box }: ElementSnapshot): Point[] {
  const [x, y] = [lengthOf(style.rx, box.width), lengthOf(style.ry, box.height)];
  const [across, down] = tag === "rect" ? [x || y, y || x] : [Infinity, Infinity];
  return [{ x: Math.min(across, box.width / 2), y: Math.min(down, box.height / 2) }];
}

function pathOf(element: ElementSnapshot): PathStep[] {
  const { tag, attributes, style, box } = element;
  if (tag === "path") return readPath(style.d.match(/"(.*)"/)?.[1] ?? "");
  if (tag === "polygon" || tag === "polyline") return readPath(`M${attributes.points}${tag === "polygon" ? "Z" : ""}`);
  if (tag !== "line") return roundedPath(box, radiiOf(element));
  const [x1, x2] = [box.x, box.x + box.width].sort((a, b) =>
    lengthOf(attributes.x1, 1) > lengthOf(attributes.x2, 1) ? b - a : a - b,
  );
  const [y1, y2] = [box.y, box.y + box.height].sort((a, b) =>
    lengthOf(attributes.y1, 1) > lengthOf(attributes.y2, 1) ? b - a : a - b,
  );
  return readPath(`M${x1} ${y1}L${x2} ${y2}`);
}

/** Reads an arrowhead that `expandSvg` noted, and moves the path's end out to its tip, where PowerPoint puts it. */
function arrowheadOf(noted: string | undefined, [tip, ...rest]: Point[]): Arrowhead | undefined {
  const from = tip && rest.find(({ x, y }) => x !== tip.x || y !== tip.y);
  if (!noted || !tip || !from) return undefined;
  const [type, size, reach] = noted.split(" ");
  const share = Number(reach) / Math.hypot(tip.x - from.x, tip.y - from.y);
  Object.assign(tip, { x: tip.x + (tip.x - from.x) * share, y: tip.y + (tip.y - from.y) * share });
  return { type: type === "arrow" ? "arrow" : "triangle", size: Number(size) };
}

/** The one dash of a stroke whose pattern is as long as its path, which is how rings of progress are drawn. */
function dashOf(points: Point[], from: number, to: number): PathStep[] {
  let walked = 0;
  return points.flatMap((end, index): PathStep[] => {
    const start = points[index - 1] ?? end;
    const [before, length] = [walked, Math.hypot(end.x - start.x, end.y - start.y)];
    walked += length;
    if (walked <= from || before >= to || length === 0) return [];
    const at = (distance: number): Point[] => [
      {
        x: start.x + ((end.x - start.x) * (distance - before)) / length,
        y: start.y + ((end.y - start.y) * (distance - before)) / length,
      },
    ];
    return [
      ...(before <= Math.max(0, from) ? [{ command: "move" as const, points: at(Math.max(0, from)) }] : []),
      { command: "line", points: at(Math.min(walked, to)) },
    ];
  });
}

function figureShapes(element: ElementSnapshot, scope: ElementScope): Shape[] {
  const { tag, style, attributes, box } = element;
  const { matrix, opacity } = scope;
  const scale = style["vector-effect"] === "none" ? scaleOf(matrix) : 0.75;
  const weight = lengthOf(style["stroke-width"]) * scale;
  const fill = tag === "line" ? undefined : paintOf(style.fill, opacity * Number(style["fill-opacity"]), scope, box);
  const stroke = weight > 0 ? paintOf(style.stroke, opacity * Number(style["stroke-opacity"]), scope, box) : undefined;
  if (fill === null || typeof stroke === "object")
    return capture(element, scope, "fill or stroke like this one", true, weight + 1);
  if (!fill && !stroke) return [];

  let local = pathOf(element);
  const ends = local.flatMap(({ points }) => points);
  const [length = 0, gap = length] = style["stroke-dasharray"].split(",").map((each) => lengthOf(each));
  const isRing =
    tag === "circle" &&
    !fill &&
    length + gap >
      Math.PI * box.width * 0.98 * (attributes.pathLength ? Number(attributes.pathLength) / Math.PI / box.width : 1);
  if (isRing) {
    const [{ x, y }, radius] = [centreOf(box), box.width / 2];
    const unit = attributes.pathLength ? (Math.PI * box.width) / Number(attributes.pathLength) : 1;
    const offset = lengthOf(style["stroke-dashoffset"]);
    const twice = Array.from({ length: 289 }, (_, step) => ({
      x: x + radius * Math.cos((step * Math.PI) / 72),
      y: y + radius * Math.sin((step * Math.PI) / 72),
    }));
    const start = offset > length ? length + gap - offset : -offset;
    local = dashOf(twice, start * unit, Math.min((start + length) * unit, Math.PI * box.width));
  }
  const look: MeasuredStroke = {
    dash: length > 0 && !isRing ? [length * scale, gap * scale] : undefined,
    isRound: style["stroke-linecap"] === "round",
    head: arrowheadOf(attributes["data-arrow-start"], ends),
    tail: arrowheadOf(attributes["data-arrow-end"], ends.toReversed()),
  };
  const path = mapPath(local, (point) => apply(matrix, point));
  const points = flatten(path);
  if (points.length < 2) return [];
  const panel: Omit<Panel, keyof Box> = {
    kind: "panel",
    name: selectorOf(element),
    fill,
    stroke,
    weight,
    link: scope.link,
    ...look,
  };
  if (/rect|circle|ellipse/.test(tag) && !isRing) {
    const outline = outlineOf(box, radiiOf(element), scope);
    return outline ? [{ ...panel, ...outline }] : [];
  }
  const bounds = boundsOfPoints(points);
  const isCut = scope.clip && !encloses(padded(boundsOfPoints(scope.clip), 2), intersection(bounds, SLIDE));
  if (
    isCut ||
    (fill &&
      !stroke &&
      clipped(cornersOf(padded(bounds, -2)), scope) &&
      path.filter(({ command }) => command === "move").length === 1)
  ) {
    if (stroke) return capture(element, scope, "clipped stroke", true, weight * 4);
    const visible = clipPolygon(points, scope.clip ?? []);
    return visible.length > 2 ? [{ ...panel, ...freeForm(polygonPath(visible)) }] : [];
  }
  if (stroke && points.length === 2) return [{ kind: "line", points, paint: stroke, weight, ...look }];
  return [{ ...panel, ...freeForm(path) }];
}

/** A `text` element is a paragraph for each of its lines. */
function labelItems(element: ElementSnapshot, scope: ElementScope): SceneItem[] {
  const lines: InlinePiece[][] = [];
  let [baseline, end] = [Number.NaN, 0];
  const largest = Math.max(...elementsIn(element).map(({ style }) => lengthOf(style["font-size"])));
  for (const piece of elementsIn(element).filter(({ tag, children }) => tag === "tspan" && !children.some(isElement))) {
    const { box, font, style } = piece;
    if (box.width === 0 || style.visibility !== "visible") continue;
    const own = box.y + (box.height * font.ascent) / (font.ascent + font.descent);
    const isSameLine = Math.abs(own - baseline) < largest * 0.65 && Math.abs(box.x - end) < largest * 0.6;
    const isShifted = isSameLine && Math.abs(own - baseline) > largest * 0.12;
    const inner = {
      ...scope,
      opacity: scope.opacity * Number(style["fill-opacity"]),
      decoration: `${element.style["text-decoration-line"]} ${style["text-decoration-line"]}`,
      script: isShifted ? (own < baseline ? ("super" as const) : ("sub" as const)) : undefined,
    };
    if (!isSameLine) {
      lines.push([]);
      baseline = own;
    }
    end = box.x + box.width;
    const run = { ...runStyle(piece, inner, style.fill), text: textIn(piece).replace(/[ \t\r\n]+/g, " ") };
    lines.at(-1)?.push({ run, rects: [box], baselines: [baseline] });
  }
  const align = { middle: "center", end: "right" }[element.style["text-anchor"]] ?? "left";
  const block = { ...element, style: { ...element.style, "text-align": align, "line-height": "1px" } };
  const column = boundsOf(lines.flat().flatMap(({ rects }) => rects));
  return lines.flatMap(
    (pieces) => paragraphOf(pieces, block, column, { ...scope, item: undefined, listDepth: 0 }) ?? [],
  );
}

/** `outer.matrix` is that of the `svg` element. Each element inside it carries its whole transform to pixels. */
export function svgItems(element: ElementSnapshot, outer: ElementScope): SceneItem[] {
  const { tag, style, attributes } = element;
  if (NEVER_DRAWN.test(tag) || !element.matrix || Number(style.opacity) === 0) return [];
  const link =
    tag === "a" && URL.canParse(attributes.href ?? "") && /^https?:/.test(attributes.href ?? "")
      ? attributes.href
      : outer.link;
  const group = { ...outer, link, opacity: outer.opacity * Number(style.opacity) };
  const scope = { ...group, matrix: multiply(outer.matrix, element.matrix) };
  const effect = (["filter", "mask-image", "clip-path"] as const).find((name) => style[name] !== "none");
  if (effect) return capture(element, scope, `SVG ${effect}`, true, 24);
  if (/^(?:g|a|svg|switch)$/.test(tag))
    return element.children.filter(isElement).flatMap((child) => svgItems(child, group));
  if (style.visibility !== "visible") return [];
  if (tag === "text") {
    const isBent = elementsIn(element).some((part) => part.tag === "textPath");
    return isBent || !isSimilarity(scope.matrix)
      ? capture(element, scope, "bent or stretched text", true, 4)
      : labelItems(element, scope);
  }
  if (/^(?:rect|circle|ellipse|line|path|polygon|polyline)$/.test(tag)) return figureShapes(element, scope);
  const picture = scope.scene.pictures.get(attributes.href ?? attributes["xlink:href"] ?? "");
  if (tag !== "image" || !picture) return capture(element, scope, `SVG ${tag}`, true);
  const ratio = attributes.preserveAspectRatio ?? "";
  const whole = fitted(
    picture,
    element.box,
    ratio === "none" ? "fill" : ratio.includes("slice") ? "cover" : "contain",
    "50% 50%",
  );
  return croppedPhoto(picture, whole, element.box, [], scope);
}
