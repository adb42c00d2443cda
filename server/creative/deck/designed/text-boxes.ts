import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { FONTS, isOfficeFont } from "../../../../projections/render/design/fonts.ts";
import type { Panel, Shape, TextLayout } from "../../../../projections/render/design/shapes.ts";
import { areaOf, type Box, boundsOf, centreOf, encloses, padded } from "../../../../projections/values/geometry.ts";
import { bySide, inset } from "./css.ts";
import { boundsUnder, placeBox, scaleOf } from "./geometry.ts";
import type { SceneItem, TextBlock } from "./scene.ts";

/** Joins paragraphs into text boxes, and puts text inside the shape that it stands on, as a person would build a slide. */

const rightOf = ({ x, width }: Box): number => x + width;
const bottomOf = ({ y, height }: Box): number => y + height;

/** One block of two, if the second follows the first in the same column. */
export function stacked(upper: TextBlock, lower: TextBlock): TextBlock | undefined {
  const [last, first] = [upper.paragraphs.at(-1), lower.paragraphs[0]];
  if (!last || !first || `${upper.scope.matrix}` !== `${lower.scope.matrix}`) return undefined;
  const gap = lower.box.y - bottomOf(upper.box);
  const shift = Math.abs(upper.box.x - lower.box.x);
  const isLeft = [...upper.paragraphs, first].every(({ align }) => align === "left");
  const { align = "left" } = first;
  const anchorOf = ({ x, width }: Box): number => x + width * { left: 0, center: 0.5, right: 1 }[align];
  const isInLine =
    !upper.isWrapped &&
    !lower.isWrapped &&
    upper.paragraphs.every((paragraph) => paragraph.align === align) &&
    Math.abs(anchorOf(upper.box) - anchorOf(lower.box)) < 0.75;
  const isSameColumn =
    isInLine ||
    (Math.abs(rightOf(upper.box) - rightOf(lower.box)) < 1.5 &&
      (shift < 1.5 || (isLeft && Boolean(first.depth || last.depth))));
  // An equation's height in PowerPoint is not known, so nothing may depend on it.
  const hasEquation = [...upper.formulas, ...lower.formulas].some(({ display }) => display);
  const isAlike = upper.scope.isTitle === lower.scope.isTitle && upper.isJustified === lower.isJustified;
  if (!isSameColumn || !isAlike || hasEquation || gap < -1 || gap > 1.6 * Math.max(last.size, first.size))
    return undefined;
  const box = boundsOf([upper.box, lower.box]);
  const shifted = ({ paragraphs, box: own }: TextBlock, before?: number): TextBlock["paragraphs"] =>
    paragraphs.map((paragraph, index) => ({
      ...paragraph,
      indent: paragraph.indent + (paragraph.align === "left" ? own.x - box.x : 0),
      before: index ? paragraph.before : (before ?? 0),
    }));
  return {
    ...upper,
    box,
    paragraphs: [...shifted(upper), ...shifted(lower, Math.max(0, gap))],
    ink: [...upper.ink, ...lower.ink],
    formulas: [...upper.formulas, ...lower.formulas],
    isWrapped: upper.isWrapped || lower.isWrapped,
  };
}

export function stackAll(items: SceneItem[]): SceneItem[] {
  const joined: SceneItem[] = [];
  for (const item of items) {
    const last = joined.at(-1);
    const both = last?.kind === "text" && item.kind === "text" && stacked(last, item);
    if (both) joined[joined.length - 1] = both;
    else joined.push(item);
  }
  return joined;
}

/** Text that did not wrap gets spare width, so that it does not wrap in a wider font. A substitute can be a quarter wider. */
function roomyBox({ box, ink, isWrapped, paragraphs }: TextBlock): Box {
  const [first] = paragraphs;
  const mayBeReplaced = paragraphs.some(({ runs }) => runs.some(({ font }) => font && !isOfficeFont(font)));
  const used = boundsOf(ink);
  const spare = first?.align === "left" ? rightOf(box) - rightOf(used) : box.width - used.width;
  const more = isWrapped
    ? 0.5
    : Math.max(0, used.width * (mayBeReplaced ? 0.25 : 0.05) + (first?.size ?? 0) * 0.3 - spare);
  return {
    ...box,
    x: box.x - more * { left: 0, center: 0.5, right: 1 }[first?.align ?? "left"],
    width: box.width + more,
  };
}

/** The block's text, in points. */
function layoutOf({ paragraphs, box, formulas, isJustified, scope: { matrix } }: TextBlock): TextLayout {
  const scale = scaleOf(matrix);
  const scaled = (length: number | undefined): number | undefined => length && length * scale;
  return {
    face: FONTS.sans,
    paint: "ink",
    isJustified,
    width: box.width * scale,
    height: box.height * scale,
    formulas: formulas.map((formula) => ({ ...formula, ...placeBox(formula, matrix) })),
    paragraphs: paragraphs.map(({ runs, size, leading, before, indent, hang, firstLineIndent, ...rest }) => ({
      ...rest,
      size: size * scale,
      leading: leading * scale,
      before: before * scale,
      indent: indent * scale,
      hang: hang * scale,
      firstLineIndent: scaled(firstLineIndent),
      runs: runs.map((run) => ({
        ...run,
        size: scaled(run.size),
        gap: scaled(run.gap),
        letterSpacing: scaled(run.letterSpacing),
      })),
    })),
  };
}

/** The text with the anchor and the insets that keep it in place within an area, which is in points. */
export function layoutWithin(block: TextBlock, area: Box): TextLayout {
  const text = layoutOf(block);
  const box = boundsUnder(roomyBox(block), block.scope.matrix);
  const ink = boundsUnder(boundsOf(block.ink), block.scope.matrix);
  const [only, second] = text.paragraphs;
  const isLabel = only && !second && only.marker === undefined && text.height < only.leading * 1.5;
  const hugs = ink.width > text.width - 2;
  const isCentred = isLabel && (hugs || only.align === "center") && Math.abs(centreOf(ink).x - centreOf(area).x) < 0.75;
  const [left, right] = isCentred ? [0, 0] : [box.x - area.x, rightOf(area) - rightOf(box)];
  const drop = centreOf(box).y - centreOf(area).y;
  const isMiddle = Math.abs(drop) < 4 || box.y < area.y;
  const [top, bottom] = isMiddle ? [Math.max(0, 2 * drop), Math.max(0, -2 * drop)] : [box.y - area.y, 0];
  // Insets that shrink by different amounts would move centred text.
  const excess = only?.align === "center" ? Math.min(0, left, right) : 0;
  return {
    ...text,
    ...(isCentred && { paragraphs: [{ ...only, align: "center", firstLineIndent: 0 }] }),
    anchor: isMiddle ? "middle" : "top",
    insets: { left: Math.max(0, left - excess), right: Math.max(0, right - excess), top, bottom },
  };
}

/** The rectangle in which a preset shape lays out its text. */
function textArea(panel: Panel): Box {
  const share = 1 - Math.SQRT1_2;
  if (panel.outline === "rounded") return padded(panel, -share * (panel.radius ?? 0));
  const isEllipse = panel.outline === "ellipse";
  return inset(
    panel,
    bySide((side) =>
      isEllipse ? (share * (side === "top" || side === "bottom" ? panel.height : panel.width)) / 2 : 0,
    ),
  );
}

function holds(panel: SceneItem | undefined, block: SceneItem | undefined): boolean {
  if (panel?.kind !== "panel" || block?.kind !== "text") return false;
  return encloses(padded(panel, 2), boundsUnder(boundsOf(block.ink), block.scope.matrix));
}

function absorbs(panel: Panel, block: TextBlock): boolean {
  if (panel.text || panel.rotation || block.scope.isTitle || areaOf(panel) > areaOf(SLIDE) * 0.6) return false;
  const { matrix } = block.scope;
  const area = textArea(panel);
  const needed = boundsUnder(block.isWrapped ? block.box : padded(boundsOf(block.ink), 1), matrix);
  return (
    !placeBox(block.box, matrix).rotation &&
    needed.x >= area.x - 0.5 &&
    rightOf(needed) <= rightOf(area) + 0.5 &&
    (Boolean(panel.fill) || !panel.path)
  );
}

export function withTextBoxes(items: SceneItem[]): Shape[] {
  const shapes: Shape[] = [];
  let hasTitle = false;
  for (const [index, item] of items.entries()) {
    const under = shapes.at(-1);
    if (item.kind !== "text") shapes.push(item);
    else if (under?.kind === "panel" && holds(under, item) && !holds(under, items[index + 1]) && absorbs(under, item))
      shapes[shapes.length - 1] = { ...under, text: layoutWithin(item, textArea(under)) };
    else {
      const placeholder: Panel["placeholder"] = item.scope.isTitle && !hasTitle ? "title" : undefined;
      hasTitle ||= Boolean(placeholder);
      shapes.push({ kind: "panel", ...placeBox(roomyBox(item), item.scope.matrix), text: layoutOf(item), placeholder });
    }
  }
  return shapes;
}
