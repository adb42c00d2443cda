import type { MeasuredOutline, Panel } from "../../../../projections/render/design/shapes.ts";
import { CORNER } from "../../../../projections/render/design/svg.ts";
import type { Box, Point } from "../../../../projections/values/geometry.ts";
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

/** A connector with up to two square bends, which runs across first unless it is turned by a right angle. */
export function connectorGeometry([from, next, ...rest]: Point[]): Xml | undefined {
  const to = rest.at(-1) ?? next;
  if (!from || !next || !to || rest.length > 2) return undefined;
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const isTurned = rest.length > 0 && Math.abs(next.x - from.x) < 0.1;
  const [along, across, first] = isTurned ? [dy, -dx, next.y - from.y] : [dx, dy, next.x - from.x];
  if (rest.length > 0 && Math.abs(along) < 1) return undefined;
  const [width, height] = [Math.abs(along), Math.abs(across)];
  const box = { x: from.x + (dx - width) / 2, y: from.y + (dy - height) / 2, width, height };
  const bend =
    rest.length === 2 ? xml`<a:gd name="adj1" fmla="val ${Math.round((first / along) * 100_000)}"/>` : undefined;
  return xml`<a:xfrm${isTurned && xml` rot="5400000"`} flipH="${Number(along < 0)}" flipV="${Number(across < 0)}">${placeXml(box)}</a:xfrm>
    ${presetXml(rest.length > 0 ? `bentConnector${rest.length + 1}` : "straightConnector1", bend)}`;
}
