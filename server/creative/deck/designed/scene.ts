import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { POINTS_PER_PIXEL } from "../../../../projections/render/deck/stylesheet.ts";
import { boundsOfPoints } from "../../../../projections/render/design/path.ts";
import type {
  Color,
  Gradient,
  MeasuredOutline,
  Panel,
  ParagraphLayout,
  PathStep,
  Picture,
  PlacedFormula,
  Shape,
} from "../../../../projections/render/design/shapes.ts";
import type { Theme } from "../../../../projections/render/design/theme.ts";
import { areaOf, type Box, type Point, padded } from "../../../../projections/values/geometry.ts";
import type { Warning, WarningCode } from "../../../../schema/warning.ts";
import {
  apply,
  boundsUnder,
  clipPolygon,
  cornersOf,
  flatten,
  intersection,
  isSimilarity,
  mapPath,
  placeBox,
  polygonArea,
  polygonPath,
  roundedPath,
  scaleOf,
} from "./geometry.ts";
import type { ElementSnapshot, Matrix, TextSnapshot } from "./snapshot.ts";

/** What the modules that turn a snapshot into shapes share. */

/** Paragraphs that follow each other. Lengths are in pixels, before `scope.matrix`. */
export interface TextBlock {
  kind: "text";
  paragraphs: ParagraphLayout[];
  /** Where a text box must be for an office suite to draw the lines where the browser did. */
  box: Box;
  /** Where the letters are. */
  ink: Box[];
  formulas: PlacedFormula[];
  isWrapped: boolean;
  isJustified: boolean;
  scope: ElementScope;
}

export type SceneItem = Shape | TextBlock;

/** A part that the browser must photograph. With `isWhole`, that includes the element's children. */
export interface Capture {
  hash: string;
  element: number;
  isWhole: boolean;
  /** In points. */
  box: Box;
}

export interface SlideScene {
  theme: Theme;
  /** The slide's pictures, by their addresses. */
  pictures: Map<string, Picture>;
  /** SVG gradients, by id. */
  gradients: Map<string, ElementSnapshot>;
  title?: ElementSnapshot;
  captures: Capture[];
  /** Every paragraph that has been read. */
  blocks: TextBlock[];
  warnings: Warning[];
  /** Makes the hashes of this slide's captures unique in the deck. */
  prefix: string;
}

/** What an element inherits from those around it. */
export interface ElementScope {
  scene: SlideScene;
  /** From pixels to the slide's points. */
  matrix: Matrix;
  opacity: number;
  /** The polygon outside which nothing shows, in points. */
  clip?: Point[];
  link?: string;
  isTitle?: boolean;
  /** Within the footer that the deck adds, which the slide's source does not show. */
  isFooter?: boolean;
  isSlideNumber?: boolean;
  decoration: string;
  script?: "super" | "sub";
  highlight?: Color;
  textGradient?: Gradient;
  listDepth: number;
  /** The marker of a list item, which its first paragraph takes. */
  item?: { marker?: Pick<ParagraphLayout, "marker" | "markerPaint" | "numbering"> };
}

export const isElement = (node: ElementSnapshot | TextSnapshot): node is ElementSnapshot => "tag" in node;

export const elementsIn = (element: ElementSnapshot): ElementSnapshot[] => [
  element,
  ...element.children.filter(isElement).flatMap(elementsIn),
];

export const textIn = (node: ElementSnapshot | TextSnapshot): string =>
  isElement(node) ? node.children.map(textIn).join("") : node.text;

/** An element as a CSS selector would name it. */
export const selectorOf = ({ tag, attributes }: ElementSnapshot): string =>
  `${tag}${attributes.id ? `#${attributes.id}` : attributes.class ? `.${attributes.class.trim().split(/\s+/)[0]}` : ""}`;

export function warn({ warnings }: SlideScene, code: WarningCode, detail: string): void {
  if (!warnings.some((known) => known.detail === detail)) warnings.push({ code, detail });
}

/** Makes a picture of what PowerPoint cannot express. `margin` is for what spills out of the element's box, in points. */
export function capture(
  element: ElementSnapshot,
  { scene, matrix }: ElementScope,
  what: string,
  isWhole: boolean,
  margin = 0,
): Shape[] {
  const exact = intersection(padded(boundsUnder(element.box, matrix), margin), SLIDE);
  // The browser photographs whole pixels.
  const snap = (round: (value: number) => number, points: number): number =>
    round(points / POINTS_PER_PIXEL) * POINTS_PER_PIXEL;
  const [x, y] = [snap(Math.floor, exact.x), snap(Math.floor, exact.y)];
  const box = {
    x,
    y,
    width: snap(Math.ceil, exact.x + exact.width) - x,
    height: snap(Math.ceil, exact.y + exact.height) - y,
  };
  if (box.width < 1 || box.height < 1) return [];
  const hash = `${scene.prefix}-${scene.captures.length}`;
  const name = selectorOf(element);
  scene.captures.push({ hash, element: element.id, isWhole, box });
  warn(
    scene,
    "rasterized",
    `PowerPoint has no ${what}, so ${isWhole ? "" : "the background of "}<${name}> is a picture there.`,
  );
  return [
    {
      kind: "photo",
      ...box,
      name,
      alt:
        element.attributes.alt ??
        element.attributes["aria-label"] ??
        textIn(element)
          .trim()
          .slice(0, isWhole ? 200 : 0),
      picture: { hash, ...box },
    },
  ];
}

export type PlacedOutline = Box & MeasuredOutline & Pick<Panel, "outline">;

/** A free form, from a path in points. */
export function freeForm(path: PathStep[], box = boundsOfPoints(flatten(path))): PlacedOutline {
  return { ...box, path: mapPath(path, ({ x, y }) => ({ x: x - box.x, y: y - box.y })) };
}

/** The visible part of a convex polygon, or nothing if no part of it that is on the slide is hidden. */
export function clipped(polygon: Point[], { clip }: ElementScope): Point[] | undefined {
  if (!clip) return undefined;
  const onSlide = clipPolygon(polygon, cornersOf(SLIDE));
  const visible = clipPolygon(clip, onSlide);
  return polygonArea(onSlide) - polygonArea(visible) > 0.5 ? visible : undefined;
}

/** A box with rounded corners as a preset shape, or else as a free form. There is none if it is clipped away. */
export function outlineOf(box: Box, radii: Point[], scope: ElementScope): PlacedOutline | undefined {
  const { matrix } = scope;
  const path = mapPath(roundedPath(box, radii), (point) => apply(matrix, point));
  const visible = clipped(flatten(path), scope);
  if (visible) {
    const bounds = boundsOfPoints(visible);
    if (polygonArea(visible) < 0.1) return undefined;
    return areaOf(bounds) - polygonArea(visible) < 0.1 ? bounds : freeForm(polygonPath(visible));
  }
  const [first = { x: 0, y: 0 }] = radii;
  const isNear = (a: number, b: number): boolean => Math.abs(a - b) < 0.3;
  if (!isSimilarity(matrix) || !radii.every(({ x, y }) => isNear(x, first.x) && isNear(y, first.y)))
    return freeForm(path);
  const placed = placeBox(box, matrix);
  if (first.x <= 0 || first.y <= 0) return placed;
  if (isNear(first.x, box.width / 2) && isNear(first.y, box.height / 2)) return { ...placed, outline: "ellipse" };
  return isNear(first.x, first.y)
    ? { ...placed, outline: "rounded", radius: first.x * scaleOf(matrix) }
    : freeForm(path);
}
