import type { Arrowhead, Color, Fill, MeasuredStroke, Shadow } from "../../../../projections/render/design/shapes.ts";
import { angleOf, emu, percentOf, within, type Xml, xml } from "./xml.ts";

/** The theme's colours are referred to by role, so that changing the theme in PowerPoint restyles the deck. */
export const SCHEME: Record<string, string> = { background: "bg1", ink: "tx1", surface: "bg2", muted: "tx2" };

export function colorXml(color: Color, opacity = 1): Xml {
  const isHex = color.startsWith("#");
  const share = opacity * (isHex && color.length > 7 ? Number.parseInt(color.slice(7), 16) / 255 : 1);
  const alpha = share < 1 && xml`<a:alpha val="${percentOf(share)}"/>`;
  return isHex
    ? xml`<a:srgbClr val="${color.slice(1, 7).toUpperCase()}">${alpha}</a:srgbClr>`
    : xml`<a:schemeClr val="${SCHEME[color] ?? color}">${alpha}</a:schemeClr>`;
}

export function fillOf(fill: Fill | undefined, opacity = 1): Xml {
  if (!fill) return xml`<a:noFill/>`;
  if (typeof fill === "string") return xml`<a:solidFill>${colorXml(fill, opacity)}</a:solidFill>`;
  const { stops, angle, centre } = fill;
  const direction = centre
    ? xml`<a:path path="circle"><a:fillToRect l="${percentOf(centre.x)}" t="${percentOf(centre.y)}" r="${percentOf(1 - centre.x)}" b="${percentOf(1 - centre.y)}"/></a:path>`
    : xml`<a:lin ang="${angleOf(angle)}" scaled="0"/>`;
  return xml`<a:gradFill rotWithShape="1"><a:gsLst>
    ${stops.map(({ at, color }) => xml`<a:gs pos="${percentOf(at)}">${colorXml(color, opacity)}</a:gs>`)}
  </a:gsLst>${direction}</a:gradFill>`;
}

export function shadowXml(shadow: Shadow | undefined): Xml | undefined {
  if (!shadow) return undefined;
  const { x, y, blur, color } = shadow;
  const direction = angleOf((Math.atan2(y, x) * 180) / Math.PI);
  return xml`<a:effectLst><a:outerShdw blurRad="${emu(blur)}" dist="${emu(Math.hypot(x, y))}" dir="${direction}" rotWithShape="0">${colorXml(color)}</a:outerShdw></a:effectLst>`;
}

/** The three sizes of an arrowhead are 2, 3 and 5 widths of its line. */
function arrowheadXml(end: "head" | "tail", arrowhead: Arrowhead | undefined): Xml | undefined {
  if (!arrowhead) return undefined;
  const size = arrowhead.size < 2.5 ? "sm" : arrowhead.size < 4 ? "med" : "lg";
  return xml`<a:${end}End type="${arrowhead.type}" w="${size}" len="${size}"/>`;
}

export function strokeXml(fill: Xml, weight: number, { dash, isRound, head, tail }: MeasuredStroke): Xml {
  const [length, gap] = (dash ?? []).map((points) => within((points / weight) * 100_000, 1_000, 2 ** 31 - 1));
  return xml`<a:ln w="${within(emu(weight), 0, 20_116_800)}"${isRound && xml` cap="rnd"`}>
    ${fill}${dash && xml`<a:custDash><a:ds d="${length}" sp="${gap}"/></a:custDash>`}
    ${isRound ? xml`<a:round/>` : xml`<a:miter lim="400000"/>`}${arrowheadXml("head", head)}${arrowheadXml("tail", tail)}
  </a:ln>`;
}
