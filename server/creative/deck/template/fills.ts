import type { Element as Svg } from "hast";
import { s } from "hastscript";
import { mix } from "../../../../projections/render/design/color.ts";
import { at, attribute, childrenOf, numberAt } from "../../office/elements.ts";
import { colorIn, type Shade } from "./colors.ts";
import { type OpenLayout, themeElement } from "./presentation.ts";

/** DrawingML's fills, as SVG. */

export interface BackdropScene {
  layout: OpenLayout;
  /** Data URLs, by the path of their part. */
  pictures: Map<string, string>;
  /** What is drawn more simply than PowerPoint draws it. */
  simplified: Set<string>;
  nextId(): string;
}

/** A fill's element, the part that its picture is related to, and the colour that stands for `phClr` in it. */
export interface FillSource {
  element?: Element;
  part: string;
  given?: Shade;
}

export const fillIn = (holder: Element | undefined): Element | undefined =>
  childrenOf(holder).find(({ localName }) => localName.endsWith("Fill"));

/** The theme's fill that a `fillRef` or a `bgRef` names. */
export function themeFill(reference: Element | undefined, layout: OpenLayout): FillSource {
  const index = numberAt(reference, "idx");
  const list = themeElement(layout, `fmtScheme/${index > 1_000 ? "bgFillStyleLst" : "fillStyleLst"}`);
  return {
    element: childrenOf(list)[(index % 1_000) - 1],
    part: layout.theme ?? "",
    given: colorIn(reference, layout),
  };
}

function gradientOf(
  { element, given }: FillSource,
  id: string,
  width: number,
  height: number,
  { layout }: BackdropScene,
): Svg {
  const stops = childrenOf(at(element, "gsLst"))
    .sort((a, b) => numberAt(a, "pos") - numberAt(b, "pos"))
    .map((stop) => {
      const { hex, opacity } = colorIn(stop, layout, given) ?? {};
      return s("stop", { offset: numberAt(stop, "pos") / 100_000, stopColor: hex, stopOpacity: opacity });
    });
  const common = { id, gradientUnits: "userSpaceOnUse" };
  const focus = at(element, "path/fillToRect");
  if (at(element, "path")) {
    const middle = (near: string, far: string): number =>
      (1 + (numberAt(focus, near) - numberAt(focus, far)) / 100_000) / 2;
    const [cx, cy] = [middle("l", "r") * width, middle("t", "b") * height];
    return s(
      "radialGradient",
      { ...common, cx, cy, r: Math.hypot(Math.max(cx, width - cx), Math.max(cy, height - cy)) },
      stops,
    );
  }
  const angle = (numberAt(at(element, "lin"), "ang") / 60_000) * (Math.PI / 180);
  const reach = (Math.abs(width * Math.cos(angle)) + Math.abs(height * Math.sin(angle))) / 2;
  const [right, down] = [reach * Math.cos(angle), reach * Math.sin(angle)];
  return s(
    "linearGradient",
    { ...common, x1: width / 2 - right, y1: height / 2 - down, x2: width / 2 + right, y2: height / 2 + down },
    stops,
  );
}

function pictureFill(
  { element, part }: FillSource,
  d: string,
  width: number,
  height: number,
  scene: BackdropScene,
): Svg[] {
  const href = scene.pictures.get(scene.layout.file.referredBy(part, at(element, "blip")) ?? "");
  if (!href) scene.simplified.add("a linked, EMF or WMF picture");
  if (at(element, "tile")) scene.simplified.add("a tiled picture");
  if (at(element, "blip/duotone")) scene.simplified.add("a recoloured picture");
  const [left = 0, top = 0, right = 0, bottom = 0] = ["l", "t", "r", "b"].map(
    (side) => numberAt(at(element, "srcRect"), side) / 100_000,
  );
  const whole = { width: width / (1 - left - right), height: height / (1 - top - bottom) };
  const opacity = numberAt(at(element, "blip/alphaModFix"), "amt", 100_000) / 100_000;
  const id = scene.nextId();
  const image = s("image", {
    href,
    x: -left * whole.width,
    y: -top * whole.height,
    ...whole,
    opacity,
    preserveAspectRatio: "none",
  });
  return href ? [s("clipPath", { id }, s("path", { d })), s("g", { clipPath: `url(#${id})` }, image)] : [];
}

export function drawFill(source: FillSource, d: string, width: number, height: number, scene: BackdropScene): Svg[] {
  const { element, given } = source;
  const path = (fill?: string, fillOpacity?: number): Svg[] =>
    fill ? [s("path", { d, fill, fillOpacity, fillRule: "evenodd" })] : [];
  const color = (holder?: Element): Shade | undefined => colorIn(holder, scene.layout, given);
  switch (element?.localName) {
    case "solidFill":
      return path(color(element)?.hex, color(element)?.opacity);
    case "gradFill": {
      const id = scene.nextId();
      return [gradientOf(source, id, width, height, scene), ...path(`url(#${id})`)];
    }
    case "blipFill":
      return pictureFill(source, d, width, height, scene);
    case "pattFill": {
      scene.simplified.add("a pattern");
      const share = Number(attribute(element, "prst")?.match(/^pct(\d+)/)?.[1] ?? 20) / 100;
      return path(
        mix(color(at(element, "bgClr"))?.hex ?? "#ffffff", color(at(element, "fgClr"))?.hex ?? "#000000", share),
      );
    }
    default:
      return [];
  }
}
