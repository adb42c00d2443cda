import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { boundsOfPoints } from "../../../../projections/render/design/path.ts";
import { isWebAddress } from "../../../../projections/render/design/prose.ts";
import type { ParagraphLayout } from "../../../../projections/render/design/shapes.ts";
import { encloses, type Point } from "../../../../projections/values/geometry.ts";
import { borderWidths, colorIn, inset, lengthOf, radiiOf, readGradient, split } from "./css.ts";
import { apply, clipPolygon, flatten, multiply, roundedPath } from "./geometry.ts";
import { type ElementScope, isElement, selectorOf, warn } from "./scene.ts";
import type { ElementSnapshot, Matrix } from "./snapshot.ts";

/** Works out what an HTML element passes on to its content: transform, opacity, clipping, link and list marker. */

const BULLETS: Record<string, string> = { disc: "•", circle: "◦", square: "▪" };
const NUMBERING: Record<string, ParagraphLayout["numbering"]> = {
  "lower-alpha": "alphaLc",
  "lower-latin": "alphaLc",
  "upper-alpha": "alphaUc",
  "upper-latin": "alphaUc",
  "lower-roman": "romanLc",
  "upper-roman": "romanUc",
};

function markerOf(
  item: ElementSnapshot,
  list: ElementSnapshot | undefined,
  opacity: number,
): NonNullable<ElementScope["item"]>["marker"] {
  const type = item.style["list-style-type"];
  const written = `${item.marker?.content} ${type}`.match(/"\s*(\S)/u)?.[1];
  if (!written && type === "none") return undefined;
  let number = Number(list?.attributes.start ?? 1) - 1;
  for (const sibling of (list?.children ?? []).filter(isElement)) {
    if (sibling.marker) number = Number(sibling.attributes.value ?? number + 1);
    if (sibling === item) break;
  }
  return {
    marker: written ?? BULLETS[type] ?? number,
    numbering: NUMBERING[type],
    markerPaint: colorIn(item.marker?.color ?? "", opacity),
  };
}

/** The polygon of a `clip-path`, in pixels. There is none for a form that is not read here. */
export function clipPathOf({ style, box }: ElementSnapshot): Point[] | undefined {
  const [, form, inner = ""] = style["clip-path"].match(/^(\w+)\((.*)\)$/) ?? [];
  const pointAt = (pair: string): Point => {
    const [x, y] = split(pair, " ");
    return { x: box.x + lengthOf(x, box.width), y: box.y + lengthOf(y, box.height) };
  };
  if (form === "polygon")
    return split(inner)
      .filter((pair) => /\d/.test(pair))
      .map(pointAt);
  const [size = "", position = "50% 50%"] = inner.split(/\s*\bat /);
  if (form !== "circle") return undefined;
  const radius = lengthOf(size, Math.hypot(box.width, box.height) / Math.SQRT2) || Math.min(box.width, box.height) / 2;
  const { x, y } = pointAt(position);
  return flatten(
    roundedPath({ x: x - radius, y: y - radius, width: 2 * radius, height: 2 * radius }, [{ x: radius, y: radius }]),
  );
}

function narrowed(scope: ElementScope, polygon: Point[] | undefined, isConvex: boolean): ElementScope {
  if (!polygon) return scope;
  const placed = polygon.map((point) => apply(scope.matrix, point));
  if (isConvex && placed.length <= 9 && encloses(boundsOfPoints(placed), SLIDE)) return scope;
  return {
    ...scope,
    clip: !scope.clip ? placed : isConvex ? clipPolygon(scope.clip, placed) : clipPolygon(placed, scope.clip),
  };
}

function transformOf({ matrix, style, box }: ElementSnapshot, outer: Matrix): Matrix {
  if (!matrix) return outer;
  const [left = 0, top = 0] = style["transform-origin"].split(" ").map((length) => lengthOf(length));
  const [x, y] = [box.x + left, box.y + top];
  return multiply(multiply(multiply(outer, [1, 0, 0, 1, x, y]), matrix), [1, 0, 0, 1, -x, -y]);
}

export function enter(
  element: ElementSnapshot,
  parent: ElementSnapshot | undefined,
  outer: ElementScope,
): ElementScope {
  const { tag, style, attributes, box } = element;
  const opacity = outer.opacity * Number(style.opacity);
  const href = tag === "a" ? attributes.href : undefined;
  if (href && !isWebAddress(href))
    warn(
      outer.scene,
      "dropped",
      `The link "${href}" of <${selectorOf(element)}> is not a web or mail address, so it is left out.`,
    );
  const shift = style.display === "inline" ? style["vertical-align"] : "";
  const scope: ElementScope = {
    ...outer,
    opacity,
    matrix: transformOf(element, outer.matrix),
    link: href && isWebAddress(href) ? href : outer.link,
    isTitle: outer.isTitle || element === outer.scene.title,
    isFooter: outer.isFooter || attributes.class === "deck-footer",
    isSlideNumber: outer.isSlideNumber || attributes["data-slide-number"] !== undefined,
    decoration: `${outer.decoration} ${style["text-decoration-line"]}`,
    script: shift === "super" || shift === "sub" ? shift : outer.script,
    textGradient:
      style["background-clip"] === "text" ? readGradient(style["background-image"], box, opacity) : outer.textGradient,
    ...(element.marker && { listDepth: outer.listDepth + 1, item: { marker: markerOf(element, parent, opacity) } }),
  };
  return narrowed(scope, clipPathOf(element), false);
}

/** The scope of an element's children, which its `overflow` may clip. */
export function inside({ tag, style, box }: ElementSnapshot, scope: ElementScope): ElementScope {
  if (style["overflow-x"] === "visible" || tag === "html" || (style.display === "inline" && tag !== "svg"))
    return scope;
  const borders = borderWidths(style);
  const radii = radiiOf(style, box).map(({ x, y }) => ({
    x: Math.max(0, x - borders.left),
    y: Math.max(0, y - borders.top),
  }));
  return narrowed(scope, flatten(roundedPath(inset(box, borders), radii)), true);
}
