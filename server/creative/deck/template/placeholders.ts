import type { Box } from "../../../../projections/values/geometry.ts";
import type { TemplateFrame } from "../../../../schema/brand.ts";
import { at, attribute, isOn, numberAt, placeholderOf } from "../../office/elements.ts";
import { colorIn, schemeColor } from "./colors.ts";
import { type OpenLayout, shapesIn, themeElement } from "./presentation.ts";

/** A layout's placeholder inherits from its master's, that from the master's text styles, and those from the theme. */

export const typeOfPlaceholder = (shape: Element): string | undefined => {
  const placeholder = placeholderOf(shape);
  return placeholder && (attribute(placeholder, "type") ?? "obj");
};

/** The type of the master's placeholder that one of this type inherits from. */
export const masterType = (type = ""): string =>
  /^(?:ctrT|t)itle$/.test(type) ? "title" : ["dt", "ftr", "sldNum"].includes(type) ? type : "body";

/** The shape, then the master's placeholder behind it. */
export function lineageOf(shape: Element, { file, master }: OpenLayout): Element[] {
  const type = typeOfPlaceholder(shape);
  const parent = type && shapesIn(file, master).find((each) => typeOfPlaceholder(each) === masterType(type));
  return parent ? [shape, parent] : [shape];
}

export function boxOf(transform: Element | undefined, scale: number, [offset, extent] = ["off", "ext"]): Box {
  const [corner, size] = [at(transform, offset), at(transform, extent)];
  return {
    x: numberAt(corner, "x") * scale,
    y: numberAt(corner, "y") * scale,
    width: numberAt(size, "cx") * scale,
    height: numberAt(size, "cy") * scale,
  };
}

export const firstAt = (elements: (Element | undefined)[], path: string): Element | undefined =>
  elements.map((element) => at(element, path)).find(Boolean);

export const firstValue = (elements: (Element | undefined)[], name: string): string | undefined =>
  elements.map((element) => attribute(element, name)).find((value) => value !== undefined);

const clamp = (value: number, least: number, most: number): number =>
  Math.round(Math.min(most, Math.max(least, value || 0)) * 100) / 100;

/**
 * Where a shape's text goes, and how its first level looks. LibreOffice keeps that look on a placeholder's sample text,
 * from which PowerPoint inherits nothing, so `isInherited` leaves the sample out.
 */
export function textFrameOf(
  shape: Element,
  layout: OpenLayout,
  isInherited = false,
): { frame: TemplateFrame; font?: string } {
  const { file, master, scale } = layout;
  const shapes = lineageOf(shape, layout);
  const type = typeOfPlaceholder(shape);
  const style = { title: "titleStyle", body: "bodyStyle" }[type ? masterType(type) : ""] ?? "otherStyle";
  const styles = at(file.root(master), "txStyles");
  const sample = (each: Element): Element | undefined =>
    isInherited || (type && styles && at(each, "txBody/lstStyle/lvl1pPr")) ? undefined : at(each, "txBody/p");
  const level = (each: Element): Element | undefined => at(each, "txBody/lstStyle/lvl1pPr");
  const base = at(styles, `${style}/lvl1pPr`);
  const paragraphs = [...shapes.flatMap((each) => [at(sample(each), "pPr"), level(each)]), base];
  const runs = [
    ...shapes.flatMap((each) => [
      at(sample(each), "r/rPr") ?? at(sample(each), "endParaRPr"),
      at(level(each), "defRPr"),
    ]),
    at(base, "defRPr"),
  ];
  const bodies = shapes.map((each) => at(each, "txBody/bodyPr"));
  const inset = (name: string, usual: number): number => Number(firstValue(bodies, name) ?? usual) * scale;
  const [left, top, right, bottom] = [
    inset("lIns", 91_440),
    inset("tIns", 45_720),
    inset("rIns", 91_440),
    inset("bIns", 45_720),
  ];
  const outer = boxOf(firstAt(shapes, "spPr/xfrm"), scale);
  const fill = runs.map((run) => at(run, "solidFill") ?? at(run, "gradFill/gsLst/gs")).find(Boolean);
  const color = colorIn(fill ?? at(shape, "style/fontRef"), layout) ?? schemeColor("tx1", layout);
  const face = attribute(firstAt(runs, "latin"), "typeface") ?? (style === "titleStyle" ? "+mj-lt" : "+mn-lt");
  const themed = themeElement(layout, `fontScheme/${face.startsWith("+mj") ? "majorFont" : "minorFont"}/latin`);
  const placeholder = placeholderOf(shape);
  return {
    font: face.startsWith("+") ? attribute(themed, "typeface") : face,
    frame: {
      x: clamp(outer.x + left, -2_000, 2_000),
      y: clamp(outer.y + top, -2_000, 2_000),
      width: clamp(outer.width - left - right, 1, 4_000),
      height: clamp(outer.height - top - bottom, 1, 4_000),
      paint: color?.hex ?? "#000000",
      size: clamp(Number(firstValue(runs, "sz") ?? 1_800) * 127 * scale, 1, 400),
      bold: isOn(firstValue(runs, "b")),
      capitals: firstValue(runs, "cap") === "all",
      align: ({ ctr: "center", r: "right" } as const)[firstValue(paragraphs, "algn") ?? ""] ?? "left",
      anchor: ({ ctr: "middle", b: "bottom" } as const)[firstValue(bodies, "anchor") ?? ""] ?? "top",
      placeholder: placeholder && { type: attribute(placeholder, "type"), idx: attribute(placeholder, "idx") },
    },
  };
}
