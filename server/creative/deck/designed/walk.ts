import { type Box, boundsOf } from "../../../../projections/values/geometry.ts";
import { boxShapes } from "./boxes.ts";
import { borderWidths, colorIn, contentBox, lengthOf } from "./css.ts";
import { clipPathOf, enter, inside } from "./elements.ts";
import { isSimilarity, multiply, placeBox } from "./geometry.ts";
import { formulaPiece, gapPiece, type InlinePiece, paragraphOf, textPiece } from "./paragraphs.ts";
import { imageShapes } from "./photos.ts";
import {
  capture,
  type ElementScope,
  elementsIn,
  isElement,
  type SceneItem,
  selectorOf,
  textIn,
  warn,
} from "./scene.ts";
import type { ElementSnapshot } from "./snapshot.ts";
import { svgItems } from "./svg.ts";
import { chartShape, tableItems } from "./tables.ts";

/** Walks a snapshot, and lists its shapes and text in the order in which CSS paints them. */

/** Positioned elements are painted after, or with a negative `z-index` before, the rest of their stacking context. */
interface Layer {
  z: number;
  items: SceneItem[];
}

const PHOTOGRAPHED = /^(?:canvas|video|iframe|object|embed|math|input|select|textarea|progress|meter)$/;

/** The first thing about an element that PowerPoint cannot express. */
function effectOf(element: ElementSnapshot): string | undefined {
  const { style } = element;
  if (element.is3d) return "3D transform";
  if (style["clip-path"] !== "none" && !clipPathOf(element)) return "clip-path like this one";
  const name = (["filter", "mask-image"] as const).find((each) => style[each] !== "none");
  return name && `CSS ${name}`;
}

function warnOfIgnored(element: ElementSnapshot, { scene }: ElementScope): void {
  const { style } = element;
  const ignored = [
    style["backdrop-filter"] !== "none" && "backdrop-filter",
    style["mix-blend-mode"] !== "normal" && "mix-blend-mode",
    style.float !== "none" && "text flowing around it",
    lengthOf(style["-webkit-text-stroke-width"]) > 0 && "text stroke",
  ].filter(Boolean);
  if (ignored.length > 0)
    warn(scene, "approximated", `In PowerPoint, <${selectorOf(element)}> has no ${ignored.join(" or ")}.`);
}

/** A table's own box includes its caption, which its border and background do not. */
function paintedBox({ tag, box, children }: ElementSnapshot): Box {
  const parts = children.filter(isElement);
  const hasCaption = tag === "table" && parts.length > 1 && parts.some((part) => part.tag === "caption");
  return hasCaption ? boundsOf(parts.filter((part) => part.tag !== "caption").map((part) => part.box)) : box;
}

const isOutOfFlow = ({ style }: ElementSnapshot): boolean =>
  /absolute|fixed/.test(style.position) || style.float !== "none";

/** Vertical text is horizontal text in a turned box. */
function turned(pieces: InlinePiece[], element: ElementSnapshot, scope: ElementScope): SceneItem[] {
  const { ascent, descent } = element.font;
  const flat = pieces.map((piece) => {
    const rects = piece.rects.map(({ x, y, width, height }) => ({ x: y, y: -x - width, width: height, height: width }));
    return { ...piece, rects, baselines: rects.map(({ y, height }) => y + (height * ascent) / (ascent + descent)) };
  });
  const block = paragraphOf(flat, element, undefined, {
    ...scope,
    matrix: multiply(scope.matrix, [0, 1, -1, 0, 0, 0]),
  });
  return block ? [block] : [];
}

/** The content of a block: its runs of inline content as paragraphs, and its other children. */
function contentItems(block: ElementSnapshot, scope: ElementScope, layers: Layer[]): SceneItem[] {
  const items: SceneItem[] = [];
  let pieces: InlinePiece[] = [];
  let inFront: SceneItem[] = [];
  const column = /flex|grid/.test(block.style.display) ? undefined : contentBox(block);
  const close = (): void => {
    if (block.style["writing-mode"] !== "horizontal-tb") items.push(...turned(pieces, block, scope));
    else items.push(...[paragraphOf(pieces, block, column, scope) ?? []].flat());
    items.push(...inFront);
    [pieces, inFront] = [[], []];
  };
  const gather = (parent: ElementSnapshot, outer: ElementScope): void => {
    for (const child of parent.children) {
      if (!isElement(child)) {
        pieces.push(...textPiece(child, parent, outer));
        continue;
      }
      const { tag, style, attributes, rects, box } = child;
      const [left, right] = [lengthOf(style["margin-left"]), lengthOf(style["margin-right"])];
      if (tag === "br")
        pieces.push({ run: { text: "\n", size: lengthOf(style["font-size"]) }, rects: [], baselines: [] });
      else if (attributes["data-math"]) {
        const isBlock = style.display !== "inline";
        if (isBlock) close();
        pieces.push(formulaPiece(child, outer));
        if (isBlock) close();
      } else if (style.display === "contents") gather(child, outer);
      else if (style.display === "inline" && !/^(?:img|svg)$/.test(tag) && !PHOTOGRAPHED.test(tag)) {
        const inner = enter(child, parent, outer);
        const edges = borderWidths(style);
        const [before, after] = [
          lengthOf(style["padding-left"]) + edges.left,
          lengthOf(style["padding-right"]) + edges.right,
        ];
        // A plain background moves with its words as a highlight. Any other is a shape behind them.
        const highlight =
          before + after + edges.bottom === 0 ? colorIn(style["background-color"], inner.opacity) : undefined;
        if (!highlight?.endsWith("ff")) items.push(...rects.flatMap((rect) => boxShapes(child, rect, inner)));
        warnOfIgnored(child, inner);
        pieces.push(...gapPiece(left + before));
        gather(child, highlight?.endsWith("ff") ? { ...inner, highlight } : inner);
        pieces.push(...gapPiece(right + after));
      } else if (isOutOfFlow(child) || style.display.startsWith("inline")) {
        if (!isOutOfFlow(child)) pieces.push(...gapPiece(box.width + left + right));
        inFront.push(...elementItems(child, parent, { ...outer, item: undefined }, layers));
      } else {
        close();
        items.push(...elementItems(child, parent, outer, layers));
      }
    }
  };
  gather(block, scope);
  close();
  return items;
}

function innerItems(element: ElementSnapshot, own: ElementScope, layers: Layer[]): SceneItem[] {
  const { tag, attributes, style } = element;
  if (tag === "img") return imageShapes(element, own);
  if (tag === "svg" && attributes["data-chart"]) return [chartShape(element, own)];
  const scope = inside(element, own);
  if (tag === "svg") return element.children.filter(isElement).flatMap((child) => svgItems(child, scope));
  if (style["column-count"] !== "auto")
    warn(
      scope.scene,
      "approximated",
      `In PowerPoint, text does not flow between the columns of <${selectorOf(element)}>. Use a grid.`,
    );
  // PowerPoint cannot turn a table, so a turned one is shapes and text boxes.
  if (tag !== "table" || !style.display.includes("table") || placeBox(element.box, scope.matrix).rotation)
    return contentItems(element, scope, layers);
  const captions = element.children.filter(isElement).filter((child) => child.style.display === "table-caption");
  const table = tableItems(
    { ...element, children: element.children.filter((child) => !captions.includes(child as ElementSnapshot)) },
    scope,
    (cell, around) =>
      contentItems(
        cell,
        [cell, ...around].reduceRight((outer, part) => enter(part, undefined, outer), scope),
        layers,
      ),
  );
  return [...table, ...captions.flatMap((caption) => elementItems(caption, element, scope, layers))];
}

/** What the element paints in the normal flow. If it is positioned, it adds a layer to `layers` instead. */
export function elementItems(
  element: ElementSnapshot,
  parent: ElementSnapshot | undefined,
  outer: ElementScope,
  layers: Layer[],
): SceneItem[] {
  const { tag, style } = element;
  const scope = enter(element, parent, outer);
  if (scope.opacity === 0) return [];
  const isPositioned = style.position !== "static";
  const z =
    style["z-index"] !== "auto" && (isPositioned || /flex|grid/.test(parent?.style.display ?? ""))
      ? Number(style["z-index"])
      : undefined;
  const effect = effectOf(element);
  const isContext =
    !parent ||
    z !== undefined ||
    Boolean(element.matrix || effect) ||
    style.opacity !== "1" ||
    style["clip-path"] !== "none";
  const layer: Layer = { z: z ?? 0, items: [] };
  const isLayer = parent && (isPositioned || isContext);
  if (isLayer) layers.push(layer);

  const hasText =
    textIn(element).trim() !== "" || elementsIn(element).some(({ attributes }) => attributes["data-math"]);
  const spill = 8 + Math.max(0, ...(style.filter.match(/[\d.]+(?=px)/g) ?? []).map((length) => 2.5 * Number(length)));
  warnOfIgnored(element, scope);
  if (PHOTOGRAPHED.test(tag)) layer.items = capture(element, scope, `<${tag}> element`, true);
  else if (effect && !hasText) layer.items = capture(element, scope, effect, true, spill);
  else {
    if (hasText && (effect || !isSimilarity(scope.matrix)))
      warn(
        scope.scene,
        "approximated",
        `The text of <${selectorOf(element)}> stays editable in PowerPoint, without its ${effect ?? "skew or stretch"}.`,
      );
    const inner = isContext ? [] : layers;
    const back = effect
      ? capture(element, scope, effect, false, spill)
      : boxShapes(element, paintedBox(element), scope);
    const content = innerItems(element, scope, inner);
    const sorted = isContext ? inner.sort((a, b) => a.z - b.z) : [];
    const itemsOf = (isBehind: boolean): SceneItem[] =>
      sorted.filter((each) => each.z < 0 === isBehind).flatMap(({ items }) => items);
    layer.items = [...back, ...itemsOf(true), ...content, ...itemsOf(false)];
  }
  return isLayer ? [] : layer.items;
}
