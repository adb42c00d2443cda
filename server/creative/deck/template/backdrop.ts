import type { Element as Svg } from "hast";
import { s } from "hastscript";
import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { fontOf } from "../../../../projections/render/design/fonts.ts";
import { label } from "../../../../projections/render/design/shapes.ts";
import { drawShape } from "../../../../projections/render/design/svg.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { typeset } from "../../../../projections/render/design/typeset.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import { FontFamily } from "../../../../schema/brand.ts";
import { at, attribute, childrenOf, descendants, isOn, numberAt, placeholderOf } from "../../office/elements.ts";
import { colorIn, schemeColor } from "./colors.ts";
import { type BackdropScene, drawFill, type FillSource, fillIn, themeFill } from "./fills.ts";
import { outlineOf } from "./outlines.ts";
import { boxOf, firstAt, lineageOf, textFrameOf } from "./placeholders.ts";
import { shapesIn, themeElement } from "./presentation.ts";

/** Draws what a layout puts behind every slide, as SVG: its background, its master's shapes and its own. */

/** How a group's coordinates map to its parent's. Only positions and sizes scale, and not strokes or text. */
export type Placing = (box: Box) => Box;

export interface Within {
  part: string;
  place: Placing;
  groupFill?: Element;
}

export function turnOf(transform: Element | undefined, { x, y, width, height }: Box): string {
  const flip = (name: string): number => (isOn(attribute(transform, name)) ? -1 : 1);
  const [across, down] = [x + width / 2, y + height / 2];
  return `translate(${across} ${down}) rotate(${numberAt(transform, "rot") / 60_000}) scale(${flip("flipH")} ${flip("flipV")}) translate(${-across} ${-down})`;
}

export function strokeOf(shapes: Element[], { layout }: BackdropScene): Record<string, string | number> | undefined {
  const reference = firstAt(shapes, "style/lnRef");
  const lines = [
    ...shapes.map((shape) => at(shape, "spPr/ln")),
    childrenOf(themeElement(layout, "fmtScheme/lnStyleLst"))[numberAt(reference, "idx") - 1],
  ];
  const fill = lines.map(fillIn).find(Boolean);
  const color = colorIn(at(fill, "gsLst/gs") ?? fill, layout, colorIn(reference, layout));
  const width = numberAt(
    lines.find((line) => attribute(line, "w")),
    "w",
    9_525,
  );
  return color && { stroke: color.hex, strokeOpacity: color.opacity, strokeWidth: Math.max(6_350, width) };
}

/** Fixed text, such as a motto, in the look of its first run. */
function drawWords(shape: Element, { place }: Within, { layout }: BackdropScene): Svg[] {
  const paragraphs = childrenOf(at(shape, "txBody"), "p").map((paragraph) => ({
    runs: [
      {
        text: childrenOf(paragraph, "r")
          .map((run) => at(run, "t")?.textContent)
          .join(""),
      },
    ],
  }));
  if (placeholderOf(shape) || !paragraphs.some(({ runs }) => runs[0]?.text.trim())) return [];
  const { frame, font } = textFrameOf(shape, layout);
  const face = fontOf({ family: FontFamily.safeParse(font).data ?? "Arial" });
  const box = place(frame);
  const width = attribute(at(shape, "txBody/bodyPr"), "wrap") === "none" ? 4_000 : box.width / face.margin;
  return drawShape(label(box, typeset(paragraphs, width, frame.size, { ...frame, face })), {
    theme: themeOf(),
    addressOf: () => "",
  });
}

/** The fill of a shape, which is given with those that it inherits from. */
export function fillOf(shapes: Element[], { part, groupFill }: Within, { layout }: BackdropScene): FillSource {
  const own = at(shapes[0], "blipFill") ?? shapes.map((each) => fillIn(at(each, "spPr"))).find(Boolean);
  return own
    ? { element: own.localName === "grpFill" ? groupFill : own, part }
    : themeFill(firstAt(shapes, "style/fillRef"), layout);
}

function drawFigure(shape: Element, within: Within, scene: BackdropScene): Svg[] {
  const { layout } = scene;
  const shapes = lineageOf(shape, layout);
  const transform = firstAt(shapes, "spPr/xfrm");
  const box = within.place(boxOf(transform, layout.scale));
  const fill = fillOf(shapes, within, scene);
  const stroke = strokeOf(shapes, scene);
  if (childrenOf(at(shape, "spPr/effectLst")).length > 0) scene.simplified.add("a shadow or a glow");
  const geometry = firstAt(shapes, "spPr/custGeom") ?? firstAt(shapes, "spPr/prstGeom");
  // Guides are in the file's own units, so the outline is drawn in those.
  const [width, height] = [box.width / layout.scale, box.height / layout.scale];
  const paths = outlineOf(geometry, width, height, (name) => scene.simplified.add(`the shape "${name}"`));
  const drawn = paths.flatMap(({ d, isFilled, isStroked }) => [
    ...(isFilled ? drawFill(fill, d, width, height, scene) : []),
    ...(isStroked && stroke ? [s("path", { d, fill: "none", ...stroke })] : []),
  ]);
  const placed = `${turnOf(transform, box)} translate(${box.x} ${box.y}) scale(${layout.scale})`;
  return [s("g", { transform: placed }, drawn), ...drawWords(shape, within, scene)];
}

export function insideGroup(group: Element, within: Within, scene: BackdropScene): Within {
  const transform = at(group, "grpSpPr/xfrm");
  const outer = within.place(boxOf(transform, scene.layout.scale));
  const inner = boxOf(transform, scene.layout.scale, ["chOff", "chExt"]);
  const [across, down] = [inner.width ? outer.width / inner.width : 1, inner.height ? outer.height / inner.height : 1];
  const place: Placing = ({ x, y, width, height }) => ({
    x: outer.x + (x - inner.x) * across,
    y: outer.y + (y - inner.y) * down,
    width: width * across,
    height: height * down,
  });
  const own = fillIn(at(group, "grpSpPr"));
  const groupFill = own && own.localName !== "grpFill" ? own : within.groupFill;
  return { ...within, place, groupFill };
}

function drawGroup(group: Element, within: Within, scene: BackdropScene): Svg {
  const transform = at(group, "grpSpPr/xfrm");
  return s(
    "g",
    { transform: turnOf(transform, within.place(boxOf(transform, scene.layout.scale))) },
    drawAll(childrenOf(group), insideGroup(group, within, scene), scene),
  );
}

export const isHidden = (shape: Element): boolean => isOn(attribute(at(childrenOf(shape)[0], "cNvPr"), "hidden"));

function drawAll(shapes: Element[], within: Within, scene: BackdropScene): Svg[] {
  return shapes.flatMap((shape) => {
    if (placeholderOf(shape) || isHidden(shape)) return [];
    if (shape.localName === "grpSp") return drawGroup(shape, within, scene);
    if (shape.localName === "AlternateContent") return drawAll(childrenOf(at(shape, "Fallback")), within, scene);
    if (descendants(shape, "graphicData").length > 0) scene.simplified.add("a table, chart or embedded object");
    return ["sp", "pic", "cxnSp"].includes(shape.localName) ? drawFigure(shape, within, scene) : [];
  });
}

/**
 * `placeholders` are those that slides will fill, whose own fills and borders then show. A `slide` may have its own
 * background, or hide the artwork.
 */
export function drawBackdrop(
  scene: BackdropScene,
  placeholders: Element[],
  { width, height }: Pick<Box, "width" | "height"> = SLIDE,
  slide = scene.layout.path,
): Svg {
  const { layout } = scene;
  const { file, path, master } = layout;
  const owner = [slide, path, master].find((part) => at(file.root(part), "cSld/bg")) ?? master;
  const background = at(file.root(owner), "cSld/bg");
  const own = fillIn(at(background, "bgPr"));
  const fill = own ? { element: own, part: owner } : themeFill(at(background, "bgRef"), layout);
  const showsArtwork = (part: string): boolean => isOn(attribute(file.root(part), "showMasterSp") ?? "1");
  const drawn = showsArtwork(path) ? [master, path] : [path];
  const within = (part: string): Within => ({ part, place: (box) => box });
  return s("svg", { xmlns: "http://www.w3.org/2000/svg", viewBox: `0 0 ${width} ${height}`, width, height }, [
    s("rect", { width, height, fill: (!background && schemeColor("bg1", layout)?.hex) || "#ffffff" }),
    ...drawFill(fill, `M0 0H${width}V${height}H0Z`, width, height, scene),
    ...(slide === path || showsArtwork(slide) ? drawn : []).flatMap((part) =>
      drawAll(shapesIn(file, part), within(part), scene),
    ),
    ...placeholders.flatMap((shape) => drawFigure(shape, within(path), scene)),
  ]);
}
