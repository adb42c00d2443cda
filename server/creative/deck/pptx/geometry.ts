import type { MeasuredOutline, Panel } from "../../../../projections/render/design/shapes.ts";
import { CORNER } from "../../../../projections/render/design/svg.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import { angleOf, emu, percentOf, type Xml, xml } from "./xml.ts";

const PRESETS = { rectangle: "rect", rounded: "roundRect", pill: "roundRect", ellipse: "ellipse", diamond: "diamond" };
const COMMANDS = { move: "moveTo", line: "lnTo", curve: "cubicBezTo", close: "close" };

export const placeXml = ({ x, y, width, height }: Box): Xml =>
  xml`<a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${Math.max(0, emu(width))}" cy="${Math.max(0, emu(height))}"/>`;

export const presetXml = (name: string, guide?: Xml): Xml =>
  xml`<a:prstGeom prst="${name}"><a:avLst>${guide}</a:avLst></a:prstGeom>`;

type Outlined = Box & MeasuredOutline & Pick<Panel, "outline">;

function outlineXml({ outline = "rectangle", radius = CORNER, path, width, height }: Outlined): Xml {
  if (path) {
    const steps = path.map(
      ({ command, points }) =>
        xml`<a:${COMMANDS[command]}>${points.map(({ x, y }) => xml`<a:pt x="${emu(x)}" y="${emu(y)}"/>`)}</a:${COMMANDS[command]}>`,
    );
    return xml`<a:custGeom><a:avLst/><a:gdLst/><a:ahLst/><a:cxnLst/><a:rect l="0" t="0" r="r" b="b"/>
      <a:pathLst><a:path w="${Math.max(1, emu(width))}" h="${Math.max(1, emu(height))}">${steps}</a:path></a:pathLst></a:custGeom>`;
  }
  const rounding = outline === "pill" ? 0.5 : outline === "rounded" && Math.min(0.5, radius / Math.min(width, height));
  return presetXml(PRESETS[outline], rounding ? xml`<a:gd name="adj" fmla="val ${percentOf(rounding)}"/>` : undefined);
}

/** A shape's position, rotation and outline. */
export const geometryXml = (shape: Outlined): Xml =>
  xml`<a:xfrm${shape.rotation ? xml` rot="${angleOf(shape.rotation)}"` : undefined}>${placeXml(shape)}</a:xfrm>${outlineXml(shape)}`;
