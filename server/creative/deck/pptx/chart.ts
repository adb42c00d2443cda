import { CHART_TEXT, plotArea, scaleOf } from "../../../../projections/render/design/chart.ts";
import type { Chart } from "../../../../projections/render/design/shapes.ts";
import type { Paint, Theme } from "../../../../projections/render/design/theme.ts";
import { accentAt } from "../../../../projections/render/design/theme.ts";
import { OFFICE, type Package } from "./package.ts";
import { fillOf } from "./paint.ts";
import { columnAt, workbookOf } from "./workbook.ts";
import { DRAWING, emu, SCHEMAS, type Xml, xml } from "./xml.ts";

/** A native chart. The schema fixes the order of every element here, and PowerPoint refuses any other. */

function formatOf({ prefix, suffix, series }: Chart): string {
  const decimals = series.flatMap(({ values }) => values.map((value) => `${value}`.split(".")[1]?.length ?? 0));
  const places = Math.min(6, Math.max(...decimals));
  const literal = (text: string): string => text && `"${text}"`;
  return `${literal(prefix)}#,##0${places > 0 ? `.${"0".repeat(places)}` : ""}${literal(suffix)}`;
}

const paintOf = ({ colors }: Chart, paint: Paint, opacity?: number): Xml => fillOf(colors?.[paint] ?? paint, opacity);

const points = (values: (string | number | null)[]): Xml =>
  xml`<c:ptCount val="${values.length}"/>${values.map((value, index) => value !== null && xml`<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`)}`;

const strings = (range: string, values: string[]): Xml =>
  xml`<c:strRef><c:f>Sheet1!${range}</c:f><c:strCache>${points(values)}</c:strCache></c:strRef>`;

function seriesXml(chart: Chart, { name, values }: Chart["series"][number], index: number): Xml {
  const column = columnAt(index + 1);
  const last = chart.categories.length + 1;
  const fill = paintOf(chart, accentAt(index));
  const slice = (at: number): Xml =>
    xml`<c:dPt><c:idx val="${at}"/><c:bubble3D val="0"/><c:spPr>${paintOf(chart, accentAt(at))}<a:ln w="${emu(2)}">${paintOf(chart, "background")}</a:ln></c:spPr></c:dPt>`;
  const look = {
    bar: xml`<c:spPr>${fill}</c:spPr><c:invertIfNegative val="0"/>`,
    line: xml`<c:spPr><a:ln w="${emu(2.5)}">${fill}</a:ln></c:spPr><c:marker><c:symbol val="circle"/><c:size val="7"/><c:spPr>${fill}<a:ln><a:noFill/></a:ln></c:spPr></c:marker>`,
    pie: xml`${values.map((_, at) => slice(at))}`,
  }[chart.type];
  const labels = xml`<c:dLbls><c:numFmt formatCode="${formatOf(chart)}" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>${textStyleOf(chart)}<c:dLblPos val="${chart.type === "line" ? "t" : "outEnd"}"/>
    <c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/></c:dLbls>`;
  return xml`<c:ser>
    <c:idx val="${index}"/><c:order val="${index}"/><c:tx>${strings(`$${column}$1`, [name])}</c:tx>${look}${(chart.labelled || chart.type === "pie") && labels}
    <c:cat>${strings(`$A$2:$A$${last}`, chart.categories)}</c:cat>
    <c:val><c:numRef><c:f>Sheet1!${`$${column}$2:$${column}$${last}`}</c:f><c:numCache><c:formatCode>General</c:formatCode>${points(values)}</c:numCache></c:numRef></c:val>
    ${chart.type === "line" && xml`<c:smooth val="0"/>`}
  </c:ser>`;
}

const textStyleOf = (chart: Chart): Xml =>
  xml`<c:txPr><a:bodyPr wrap="none"/><a:lstStyle/><a:p><a:pPr><a:defRPr sz="${CHART_TEXT * 100}">${paintOf(chart, "ink")}</a:defRPr></a:pPr><a:endParaRPr/></a:p></c:txPr>`;

/** The value axis starts at zero as the preview's does, and is otherwise left free to follow edited data. */
function axesXml(chart: Chart): Xml {
  const { horizontal } = chart;
  const ticks = xml`<c:majorTickMark val="none"/><c:minorTickMark val="none"/>`;
  const rule = (opacity: number): Xml =>
    xml`<c:spPr><a:ln w="${emu(0.75)}">${paintOf(chart, "muted", opacity)}</a:ln></c:spPr>`;
  const format = chart.prefix || chart.suffix || scaleOf(chart).high >= 1000 ? formatOf(chart) : "General";
  return xml`<c:catAx>
      <c:axId val="1"/><c:scaling><c:orientation val="${horizontal ? "maxMin" : "minMax"}"/></c:scaling><c:delete val="0"/><c:axPos val="${horizontal ? "l" : "b"}"/>
      ${ticks}<c:tickLblPos val="low"/>${rule(1)}<c:crossAx val="2"/><c:crosses val="autoZero"/>
    </c:catAx><c:valAx>
      <c:axId val="2"/><c:scaling><c:orientation val="minMax"/>${scaleOf(chart).low === 0 && xml`<c:min val="0"/>`}</c:scaling><c:delete val="0"/><c:axPos val="${horizontal ? "b" : "l"}"/>
      <c:majorGridlines>${rule(0.25)}</c:majorGridlines><c:numFmt formatCode="${format}" sourceLinked="0"/>${ticks}<c:tickLblPos val="nextTo"/>
      <c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val="1"/><c:crosses val="${horizontal ? "max" : "autoZero"}"/><c:crossBetween val="between"/>
    </c:valAx>`;
}

function plotXml(chart: Chart): Xml {
  const series = chart.series.map((one, index) => seriesXml(chart, one, index));
  const axes = xml`<c:axId val="1"/><c:axId val="2"/>`;
  if (chart.type === "pie")
    return xml`<c:pieChart><c:varyColors val="1"/>${series}<c:firstSliceAng val="0"/></c:pieChart>`;
  if (chart.type === "line")
    return xml`<c:lineChart><c:grouping val="standard"/><c:varyColors val="0"/>${series}<c:marker val="1"/>${axes}</c:lineChart>${axesXml(chart)}`;
  return xml`<c:barChart><c:barDir val="${chart.horizontal ? "bar" : "col"}"/><c:grouping val="clustered"/><c:varyColors val="0"/>${series}<c:gapWidth val="${Math.round(47 * chart.series.length)}"/>${axes}</c:barChart>${axesXml(chart)}`;
}

/** Puts the plot where the preview has it. */
function layoutXml(chart: Chart, theme: Theme): Xml {
  const { x, y, width, height } = plotArea(chart, theme);
  const share = (length: number, whole: number): string => Math.max(0, length / whole).toFixed(5);
  return xml`<c:layout><c:manualLayout><c:layoutTarget val="inner"/><c:xMode val="edge"/><c:yMode val="edge"/>
    <c:x val="${share(x - chart.x, chart.width)}"/><c:y val="${share(y - chart.y, chart.height)}"/><c:w val="${share(width, chart.width)}"/><c:h val="${share(height, chart.height)}"/>
  </c:manualLayout></c:layout>`;
}

/** Adds the chart and its workbook to the file, and returns the chart's path. */
export function addChart(chart: Chart, file: Package, theme: Theme): string {
  const [path, data] = [file.nextPath("ppt/charts/chart#.xml"), file.nextPath("ppt/embeddings/data#.xlsx")];
  file.put(data, `${OFFICE}.spreadsheetml.sheet`, workbookOf(chart));
  file.put(
    path,
    `${OFFICE}.drawingml.chart+xml`,
    xml`<c:chartSpace xmlns:c="${SCHEMAS}/drawingml/2006/chart"${DRAWING}><c:roundedCorners val="0"/>
      <c:chart>
        <c:autoTitleDeleted val="1"/><c:plotArea>${layoutXml(chart, theme)}${plotXml(chart)}<c:spPr><a:noFill/></c:spPr></c:plotArea>
        <c:legend><c:legendPos val="${chart.type === "pie" ? "r" : "b"}"/><c:overlay val="0"/></c:legend><c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
      </c:chart>
      <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>${textStyleOf(chart)}
      <c:externalData r:id="${file.relate(path, "package", data)}"><c:autoUpdate val="0"/></c:externalData>
    </c:chartSpace>`,
  );
  return path;
}
