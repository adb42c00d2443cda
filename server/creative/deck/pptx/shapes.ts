import type {
  Chart,
  Grid,
  Line,
  Panel,
  PathStep,
  Photo,
  Placeholder,
  Shape,
  ShapeSide,
} from "../../../../projections/render/design/shapes.ts";
import { type Box, boundsOf } from "../../../../projections/values/geometry.ts";
import { addChart } from "./chart.ts";
import { EQUATIONS } from "./equation.ts";
import { withoutEquations } from "./formula-text.ts";
import { connectorGeometry, geometryXml, placeXml } from "./geometry.ts";
import { formulaPhoto, formulasIn, type Media } from "./media.ts";
import { fillOf, shadowXml, strokeXml } from "./paint.ts";
import { tableXml } from "./table.ts";
import { bodyProperties, linkXml, type PartContext, paragraphsXml } from "./text.ts";
import { percentOf, SCHEMAS, type Xml, xml } from "./xml.ts";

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

function panelXml(panel: Panel, id: number, part: PartContext): Xml {
  const { fill, stroke, weight = 1.5, text, placeholder } = panel;
  const name = panel.name ?? `${placeholder ?? (text ? "text" : "shape")} ${id}`;
  return xml`<p:sp>
    <p:nvSpPr><p:cNvPr id="${id}" name="${name}">${linkXml(panel.link, part)}</p:cNvPr><p:cNvSpPr${text && !placeholder && !fill && !stroke && xml` txBox="1"`}/><p:nvPr>${placeholder && PLACEHOLDERS[placeholder]}</p:nvPr></p:nvSpPr>
    <p:spPr>${geometryXml(panel)}${fillOf(fill, panel.opacity)}${strokeXml(fillOf(stroke), weight, panel)}${shadowXml(panel.shadow)}</p:spPr>
    ${text && xml`<p:txBody>${bodyProperties(text, panel.padding)}<a:lstStyle/>${paragraphsXml(text, part)}</p:txBody>`}
  </p:sp>`;
}

/** A line that is straight, or joins two boxes, is a connector that follows them when they are moved. Others are free forms. */
function lineXml(line: Line, id: number, shapes: Shape[]): Xml {
  const box = boundsOf(line.points.map((point) => ({ ...point, width: 0, height: 0 })));
  const tail = line.arrow ? { type: "triangle" as const, size: 3 } : line.tail;
  const stroke = strokeXml(fillOf(line.paint, line.opacity), line.weight, { ...line, tail });
  const connector = (line.joins || line.points.length === 2) && connectorGeometry(line.points);
  if (!connector) {
    const path = line.points.map(
      ({ x, y }, index): PathStep => ({ command: index ? "line" : "move", points: [{ x: x - box.x, y: y - box.y }] }),
    );
    return xml`<p:sp><p:nvSpPr><p:cNvPr id="${id}" name="line ${id}"/><p:cNvSpPr/><p:nvPr/></p:nvSpPr>
      <p:spPr>${geometryXml({ ...box, path })}<a:noFill/>${stroke}</p:spPr></p:sp>`;
  }
  const [start, end] = (line.joins ?? []).map(({ key, side }) => {
    const index = shapes.findIndex((shape) => shape.kind === "panel" && shape.key === key);
    const joined = shapes[index];
    return xml`id="${idAt(index)}" idx="${SITES.indexOf(side) * (joined?.kind === "panel" && joined.outline === "ellipse" ? 2 : 1)}"`;
  });
  return xml`<p:cxnSp>
    <p:nvCxnSpPr><p:cNvPr id="${id}" name="arrow ${id}"/><p:cNvCxnSpPr>${start && xml`<a:stCxn ${start}/><a:endCxn ${end}/>`}</p:cNvCxnSpPr><p:nvPr/></p:nvCxnSpPr>
    <p:spPr>${connector}${stroke}</p:spPr>
  </p:cxnSp>`;
}

function photoXml(photo: Photo, id: number, part: PartContext, media: Media): Xml {
  const { picture, alt, opacity = 1 } = photo;
  const excess = picture.width / picture.height / (photo.width / photo.height);
  const [across = 0, down = 0] = [1 - 1 / excess, 1 - excess].map((share) => share / 2);
  const { left = across, right = across, top = down, bottom = down } = photo.crop ?? {};
  return xml`<p:pic>
    <p:nvPicPr><p:cNvPr id="${id}" name="${photo.name ?? `picture ${id}`}" descr="${alt}">${linkXml(photo.link, part)}</p:cNvPr><p:cNvPicPr><a:picLocks noChangeAspect="1"/></p:cNvPicPr><p:nvPr/></p:nvPicPr>
    <p:blipFill><a:blip r:embed="${part.file.relate(part.path, "image", media.get(picture.hash) ?? "")}">${opacity < 1 && xml`<a:alphaModFix amt="${percentOf(opacity)}"/>`}</a:blip>
      <a:srcRect l="${percentOf(left)}" t="${percentOf(top)}" r="${percentOf(right)}" b="${percentOf(bottom)}"/><a:stretch><a:fillRect/></a:stretch></p:blipFill>
    <p:spPr>${geometryXml(photo)}${shadowXml(photo.shadow)}</p:spPr>
  </p:pic>`;
}

const frameXml = (box: Box, id: number, kind: "table" | "chart", content: Xml): Xml => xml`<p:graphicFrame>
  <p:nvGraphicFramePr><p:cNvPr id="${id}" name="${kind} ${id}"/><p:cNvGraphicFramePr/><p:nvPr/></p:nvGraphicFramePr>
  <p:xfrm>${placeXml(box)}</p:xfrm><a:graphic><a:graphicData uri="${SCHEMAS}/drawingml/2006/${kind}">${content}</a:graphicData></a:graphic>
</p:graphicFrame>`;

function chartXml(chart: Chart, id: number, { file, path, theme }: PartContext): Xml {
  const relationship = file.relate(path, "chart", addChart(chart, file, theme));
  return frameXml(chart, id, "chart", xml`<c:chart xmlns:c="${SCHEMAS}/drawingml/2006/chart" r:id="${relationship}"/>`);
}

/** The ids from here up are those of placeholders that are written apart from the shapes. */
export const PLACEHOLDER_IDS = 1_000_000;

export function treeXml(shapes: Shape[], placeholders: Xml[], part: PartContext, media: Media = new Map()): Xml {
  let spare = shapes.length;
  /** A shape with formulas is written twice: with equations, and with text or pictures in their place for other readers. */
  const withText = (shape: Panel | Grid, id: number): Xml => {
    const write = (form: Panel | Grid, context: PartContext): Xml =>
      form.kind === "panel" ? panelXml(form, id, context) : frameXml(form, id, "table", tableXml(form, context));
    if (formulasIn(shape).length === 0) return write(shape, part);
    const plain = withoutEquations(shape);
    const pictures = formulasIn(plain).map((formula) => photoXml(formulaPhoto(formula), idAt(spare++), part, media));
    return xml`<mc:AlternateContent xmlns:mc="${SCHEMAS}/markup-compatibility/2006">
      <mc:Choice ${EQUATIONS}>${write(shape, part)}</mc:Choice><mc:Fallback>${write(plain, { ...part, isFallback: true })}${pictures}</mc:Fallback>
    </mc:AlternateContent>`;
  };
  const written = shapes.map((shape, index) => {
    const id = idAt(index);
    if (shape.kind === "line") return lineXml(shape, id, shapes);
    if (shape.kind === "photo") return photoXml(shape, id, part, media);
    return shape.kind === "chart" ? chartXml(shape, id, part) : withText(shape, id);
  });
  return xml`<p:spTree><p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>${written}${placeholders}</p:spTree>`;
}
