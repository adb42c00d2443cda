import type { Theme } from "../../../../projections/render/design/theme.ts";
import type { TemplateFrame, TemplateLayout } from "../../../../schema/brand.ts";
import {
  at,
  attribute,
  childrenOf,
  descendants,
  markupOf,
  numberAt,
  parseXml,
  placeholderOf,
  remove,
} from "../../office/elements.ts";
import { schemeColor } from "../template/colors.ts";
import { boxOf, textFrameOf } from "../template/placeholders.ts";
import {
  type OpenLayout,
  openLayout,
  type PresentationFile,
  shapesIn,
  themeElement,
} from "../template/presentation.ts";
import { SCHEME } from "./paint.ts";
import type { PartContext } from "./text.ts";
import type { Xml } from "./xml.ts";

/**
 * Slides are written for 960 × 540 points and the theme's own masters. These functions fit that XML to a template: its
 * placeholders, its colour scheme, its fonts and its size.
 */

const LENGTHS: Record<string, string[]> = {
  off: ["x", "y"],
  ext: ["cx", "cy"],
  chOff: ["x", "y"],
  chExt: ["cx", "cy"],
  ln: ["w"],
  gridCol: ["w"],
  tr: ["h"],
  tcPr: ["marL", "marR", "marT", "marB"],
  bodyPr: ["lIns", "tIns", "rIns", "bIns"],
  pPr: ["marL", "indent"],
  spcPts: ["val"],
  outerShdw: ["blurRad", "dist"],
  rPr: ["sz", "spc"],
  defRPr: ["sz"],
  endParaRPr: ["sz"],
};

function resize(root: Element, factor: number): void {
  for (const element of descendants(root, "*"))
    for (const name of LENGTHS[element.localName]?.filter((each) => element.hasAttribute(each)) ?? []) {
      const scaled = numberAt(element, name) * factor;
      // A font size reads better to a tenth of a point.
      element.setAttribute(
        name,
        `${name === "sz" ? Math.min(400_000, Math.max(100, Math.round(scaled / 10) * 10)) : Math.round(scaled)}`,
      );
    }
}

function recolor(color: Element, value: string): void {
  const other = color.ownerDocument.createElementNS(color.namespaceURI, "a:srgbClr");
  other.setAttribute("val", value);
  for (const change of childrenOf(color)) other.appendChild(change);
  color.parentNode?.replaceChild(other, color);
}

/** A reference to the theme stays one only where the template's theme has the same colour or font. */
function fitToTheme(root: Element, layout: OpenLayout, theme: Theme): void {
  const own = new Map(Object.entries(theme.colors).map(([paint, hex]) => [SCHEME[paint] ?? paint, hex.toLowerCase()]));
  const given = new Map(Array.from(own.keys(), (role) => [role, schemeColor(role, layout)?.hex]));
  for (const color of descendants(root, "schemeClr")) {
    const role = attribute(color, "val") ?? "";
    const hex = own.get(role);
    if (hex && hex !== given.get(role)) recolor(color, hex.slice(1).toUpperCase());
  }
  for (const font of [...descendants(root, "latin"), ...descendants(root, "buFont")]) {
    const role = attribute(font, "typeface") ?? "";
    const [{ office }, scheme] = role === "+mj-lt" ? [theme.headings, "majorFont"] : [theme.body, "minorFont"];
    if (role.startsWith("+") && office !== attribute(themeElement(layout, `fontScheme/${scheme}/latin`), "typeface"))
      font.setAttribute("typeface", office);
  }
  resize(root, 1 / (layout.scale * 12_700));
}

/** Removes what the shape would inherit anyway, so that a change to the master in PowerPoint reaches it. */
function inherit(shape: Element, from: Element, layout: OpenLayout, theme: Theme): void {
  const { frame, font } = textFrameOf(from, layout, true);
  const box = boxOf(at(shape, "spPr/xfrm"), 1 / 12_700);
  if ((["x", "y", "width", "height"] as const).every((side) => Math.abs(box[side] - frame[side]) < 0.5)) {
    for (const property of childrenOf(at(shape, "spPr"))) remove(property);
    for (const inset of LENGTHS.bodyPr ?? []) at(shape, "txBody/bodyPr")?.removeAttribute(inset);
  }
  const faces: Record<string, string> = { "+mj-lt": theme.headings.office, "+mn-lt": theme.body.office };
  for (const paragraph of childrenOf(at(shape, "txBody"), "p")) {
    const isFirstLevel = numberAt(at(paragraph, "pPr"), "lvl") === 0;
    for (const run of childrenOf(paragraph).flatMap((child) => at(child, "rPr") ?? [])) {
      if (frame.capitals && !run.hasAttribute("cap")) run.setAttribute("cap", "none");
      if (!isFirstLevel) continue;
      if (Math.abs(numberAt(run, "sz") / 100 - frame.size) <= 0.5) run.removeAttribute("sz");
      if (attribute(run, "b") === `${Number(frame.bold)}`) run.removeAttribute("b");
      if (`#${attribute(at(run, "solidFill/srgbClr"), "val")?.toLowerCase()}` === frame.paint)
        remove(at(run, "solidFill"));
      if (font && faces[attribute(at(run, "latin"), "typeface") ?? ""] === font) remove(at(run, "latin"));
    }
  }
}

/** Gives each placeholder the type and index of the layout's. One that the layout lacks becomes a text box. */
function fitToLayout(slide: Element, frames: TemplateLayout, layout: OpenLayout, theme: Theme): void {
  for (const shape of descendants(slide, "sp")) {
    const own = placeholderOf(shape);
    if (!own) continue;
    const named: Record<string, TemplateFrame | undefined> = {
      title: frames.title,
      ftr: frames.footer,
      sldNum: frames.number,
    };
    const type = attribute(own, "type") ?? "";
    const wanted = (type in named ? named[type] : frames.bodies[numberAt(own, "idx") - 1])?.placeholder;
    const isWanted = (other?: Element): boolean =>
      !!other && attribute(other, "type") === wanted?.type && attribute(other, "idx") === wanted?.idx;
    const from = wanted && shapesIn(layout.file, layout.path).find((each) => isWanted(placeholderOf(each)));
    if (!from) {
      remove(own);
      continue;
    }
    for (const name of ["type", "idx"] as const) {
      own.removeAttribute(name);
      if (wanted[name]) own.setAttribute(name, wanted[name]);
    }
    inherit(shape, from, layout, theme);
  }
}

/** Returns the fitted slide. Its charts are fitted in the file. */
export function fitToTemplate(
  slide: Xml,
  frames: TemplateLayout,
  masters: PresentationFile,
  { file, path, theme }: PartContext,
): Xml {
  const layout = openLayout(masters, frames.part);
  const fitted = (root: Element): Xml => {
    fitToTheme(root, layout, theme);
    return { markup: markupOf(root) };
  };
  file.rewriteRelated(path, "chart", (bytes) => fitted(parseXml(bytes)));
  const root = parseXml(Buffer.from(slide.markup));
  fitToLayout(root, frames, layout, theme);
  return fitted(root);
}
