import { colord, extend } from "colord";
import names from "colord/plugins/names";
import type { Element, Properties } from "hast";
import type { Point } from "../../values/geometry.ts";
import { readPath } from "./path.ts";
import type { Color } from "./shapes.ts";
import type { Paint, Theme } from "./theme.ts";

extend([names]);

/** What an element of Mermaid's SVG inherits. Mermaid writes every style as an attribute. */
export interface DiagramScope {
  theme: Theme;
  /** The first colour of each gradient, by the paint that names it. */
  gradients: Map<string, string>;
  style: Properties;
  /** From the element's units to the slide's, as an SVG transform. */
  transform: string;
  opacity: number;
}

const INHERITED = /^(?:fill|stroke|font|color|textAnchor|textDecoration|dominantBaseline)/;

export function enter(scope: DiagramScope, { properties }: Element): DiagramScope {
  const own = Object.entries(properties).filter(([name]) => INHERITED.test(name));
  return {
    ...scope,
    style: { ...scope.style, ...Object.fromEntries(own) },
    transform: `${scope.transform} ${properties.transform ?? ""}`,
    opacity: scope.opacity * Number(properties.opacity ?? 1),
  };
}

export const numberIn = (value: Properties[string]): number => Number.parseFloat(`${value}`) || 0;

/** Where a point lands, and how much the drawing is scaled and turned there. */
export function placed({ transform }: DiagramScope, { x, y }: Point): Point & { scale: number; rotation: number } {
  const [from = { x, y }, to = from] = readPath(`M${x} ${y}h1`, transform).flatMap(({ points }) => points);
  const [across, down] = [to.x - from.x, to.y - from.y];
  return { ...from, scale: Math.hypot(across, down), rotation: Math.round((Math.atan2(down, across) * 180) / Math.PI) };
}

/** One of the theme's colours is given by its role, so that it follows the theme in PowerPoint. */
export function paintIn({ style, opacity, theme, gradients }: DiagramScope, of: "fill" | "stroke"): Color | undefined {
  const written = `${style[of] === "currentColor" ? (style.color ?? theme.colors.ink) : style[of]}`;
  const color = colord(gradients.get(written) ?? written);
  const alpha = color.alpha() * opacity * Number(style[`${of}Opacity`] ?? 1);
  if (!color.isValid() || alpha === 0) return undefined;
  const hex = color.alpha(alpha).toHex();
  const role = Object.entries(theme.colors).find(([, each]) => each.toLowerCase() === hex)?.[0];
  return (role as Paint | undefined) ?? `#${hex.slice(1)}`;
}
