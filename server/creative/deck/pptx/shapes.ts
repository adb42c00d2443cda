import type {
  Chart,
  Grid,
  Line,
  Panel,
  Photo,
  Placeholder,
  Shape,
  ShapeSide,
} from "../../../../projections/render/design/shapes.ts";
import { CORNER } from "../../../../projections/render/design/svg.ts";
import { type Box, boundsOf } from "../../../../projections/values/geometry.ts";
import { addChart } from "./chart.ts";
import { ANCHOR, bodyProperties, fillOf, type PartContext, paragraphsXml } from "./text.ts";
import { emu, SCHEMAS, type Xml, xml } from "./xml.ts";

/** Where each picture's part is, by its hash. */
export type Media = ReadonlyMap<string, string>;

const GEOMETRY = { rectangle: "rect", rounded: "roundRect", pill: "roundRect", ellipse: "ellipse", diamond: "diamond" };
/** The connection sites of the preset shapes run anticlockwise from the top. An ellipse has twice as many. */
const SITES: ShapeSide[] = ["top", "left", "bottom", "right"];

export const PLACEHOLDERS: Record<Placeholder, Xml> = {
  title: xml`<p:ph type="title"/>`,
  subtitle: xml`<p:ph type="body" idx="1"/>`,
  body: xml`<p:ph idx="1"/>`,
  aside: xml`<p:ph idx="2"/>`,
};

/** Id 1 is the tree's own. */
const idAt = (index: number): number => index + 2;

export const placeXml = ({ x, y, width, height }: Box): Xml =>
  xml`<a:off x="${emu(x)}" y="${emu(y)}"/><a:ext cx="${emu(width)}" cy="${emu(height)}"/>`;

const preset = (name: string, guide?: Xml): Xml =>
  xml`<a:prstGeom prst="${name}"><a:avLst>${guide}</a:avLst></a:prstGeom>`;

function panelXml(panel: Panel, id: number, part: PartContext): Xml {
  const { outline = "rectangle", fill, stroke, text, placeholder } = panel;
  const rounding =
    outline === "pill" ? 0.5 : outline === "rounded" && Math.min(0.5, CORNER / Math.min(panel.width, panel.height));
  const name = placeholder ?? (text ? "text" : "shape");
  return xml`<p:sp>
    <p:nvSpPr><p:cNvPr id="${id}" name="${name} ${id}"/><p:cNvSpPr${text && !placeholder && !fill && xml` txBox="1"`}/><p:nvPr>${placeholder && PLACEHOLDERS[placeholder]}</p:nvPr></p:nvSpPr>
    <p:spPr>
      <a:xfrm>${placeXml(panel)}</a:xfrm>${preset(GEOMETRY[outline], rounding ? xml`<a:gd name="adj" fmla="val ${Math.round(rounding * 100_000)}"/>` : undefined)}
      ${fillOf(fill, panel.opacity)}<a:ln w="${emu(1.5)}">${fillOf(stroke)}</a:ln>
    </p:spPr>
    ${text && xml`<p:txBody>${bodyProperties(text.anchor, panel.padding)}<a:lstStyle/>${paragraphsXml(text, part)}</p:txBody>`}
  </p:sp>`;
}

/** A straight line is a connector that follows its boxes when they are moved. One that bends is a free form. */
function lineXml(line: Line, id: number, shapes: Shape[]): Xml {
  const box = boundsOf(line.points.map((point) => ({ ...point, width: 0, height: 0 })));
  const stroke = xml`<a:ln w="${emu(line.weight)}">${fillOf(line.paint, line.opacity)}${line.dashed && xml`<a:prstDash val="dash"/>`}${line.arrow && xml`<a:tailEnd type="triangle"/>`}</a:ln>`;
  const [from, to, bend] = line.points;
  if (bend || !from || !to) {
    const points = line.points.map(({ x, y }) => xml`<a:pt x="${emu(x - box.x)}" y="${emu(y - box.y)}"/>`);
    const path = points.map((point, index) =>
      index ? xml`<a:lnTo>${point}</a:lnTo>` : xml`<a:moveTo>${point}</a:moveTo>`,
    );
    return xml`<p:sp><p:nvSpPr><p:cNvPr id="${id}" name="line ${id}"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr><p:spPr><a:xfrm>${placeXml(box)}</a:xfrm>
      <a:custGeom><a:pathLst><a:path w="${emu(box.width) || 1}" h="${emu(box.height) || 1}" fill="none">${path}</a:path></a:pathLst></a:custGeom><a:noFill/>${stroke}
    </p:spPr></p:sp>`;
  }
  const [start, end] = (line.joins ?? []).map(({ key, side }) => {
    const index = shapes.findIndex((shape) => shape.kind === "panel" && shape.key === key);
    const joined = shapes[index];
    return xml`id="${idAt(index)}" idx="${SITES.indexOf(side) * (joined?.kind === "panel" && joined.outline === "ellipse" ? 2 : 1)}"`;
  });
  return xml`<p:cxnSp>
    <p:nvCxnSpPr><p:cNvPr id="${id}" name="arrow ${id}"/><p:cNvCxnSpPr>${start && xml`<a:stCxn ${start}/><a:endCxn ${end}/>`}</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>
    <p:spPr><a:xfrm flipH="${Number(to.x < from.x)}" flipV="${Number(to.y < from.y)}">${placeXml(box)}</a:xfrm>${preset("straightConnector1")}${stroke}</p:spPr>
  </p:cxnSp>`;
}

function photoXml({ picture, alt, ...box }: Photo, id: number, { file, path }: PartContext, media: Media): Xml {
  const excess = picture.width / picture.height / (box.width / box.height);
  const [across = 0, down = 0] = [1 - 1 / excess, 1 - excess].map((share) => Math.round(Math.max(0, share) * 50_000));
  return xml`<p:pic>
    <p:nvPicPr><p:cNvPr id="${id}" name="picture ${id}" descr="${alt}"/><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
    <p:blipFill><a:blip r:embed="${file.relate(path, "image", media.get(picture.hash) ?? "")}"/><a:srcRect l="${across}" t="${down}" r="${across}" b="${down}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
    <p:spPr><a:xfrm>${placeXml(box)}</a:xfrm>${preset("rect")}</p:spPr>
  </p:pic>`;
}

const frameXml = (box: Box, id: number, kind: "table" | "chart", content: Xml): Xml => xml`<p:graphicFrame>
  <p:nvGraphicFramePr><p:cNvPr id="${id}" name="${kind} ${id}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
  <p:xfrm>${placeXml(box)}</p:xfrm><a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/${kind}">${content}</a:graphicData></a:graphic>
</p:graphicFrame>`;

function gridXml(grid: Grid, id: number, part: PartContext): Xml {
  const [across, down] = [emu(grid.padding.x), emu(grid.padding.y)];
  const borders = xml`${["lnL", "lnR", "lnT"].map((side) => xml`<a:${side} w="0"><a:noFill/></a:${side}>`)}<a:lnB w="${emu(0.75)}">${fillOf("muted", 0.25)}</a:lnB>`;
  const rows = grid.rows.map(({ height, fill, cells }) => {
    const written = cells.map(
      (cell) => xml`<a:tc><a:txBody><a:bodyPr/><a:lstStyle/>${paragraphsXml(cell, part)}</a:txBody>
        <a:tcPr marL="${across}" marR="${across}" marT="${down}" marB="${down}" anchor="${ANCHOR[cell.anchor ?? "top"]}">${borders}${fillOf(fill)}</a:tcPr></a:tc>`,
    );
    return xml`<a:tr h="${emu(height)}">${written}</a:tr>`;
  });
  const columns = grid.columns.map((width) => xml`<a:gridCol w="${emu(width)}"/>`);
  return frameXml(
    grid,
    id,
    "table",
    xml`<a:tbl><a:tblPr firstRow="1" bandRow="1"/><a:tblGrid>${columns}</a:tblGrid>${rows}</a:tbl>`,
  );
}

function chartXml(chart: Chart, id: number, part: PartContext): Xml {
  const relationship = part.file.relate(part.path, "chart", addChart(chart, part.file));
  return frameXml(chart, id, "chart", xml`<c:chart xmlns:c="${SCHEMAS}/drawingml/2006/chart" r:id="${relationship}"/>`);
}

/** `more` are shapes that are already written, with ids from 1000 up. */
export function treeXml(shapes: Shape[], more: Xml[], part: PartContext, media: Media = new Map()): Xml {
  const written = shapes.map((shape, index) => {
    const id = idAt(index);
    if (shape.kind === "panel") return panelXml(shape, id, part);
    if (shape.kind === "line") return lineXml(shape, id, shapes);
    if (shape.kind === "photo") return photoXml(shape, id, part, media);
    return shape.kind === "grid" ? gridXml(shape, id, part) : chartXml(shape, id, part);
  });
  return xml`<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${written}${more}</p:spTree>`;
}
