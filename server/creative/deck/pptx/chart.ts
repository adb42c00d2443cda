import {
  CHART_TITLE,
  dotSize,
  hasDots,
  hasLegend,
  isArea,
  isBars,
  isStacked,
  plotArea,
} from "../../../../projections/render/design/chart.ts";
import { areaOpacity, BAR_SHARE } from "../../../../projections/render/design/chart-series.ts";
import { letterAt } from "../../../../projections/render/design/chart-table.ts";
import type { Chart } from "../../../../projections/render/design/shapes.ts";
import { accentAt, type Theme } from "../../../../projections/render/design/theme.ts";
import { axesXml } from "./chart-axes.ts";
import { formatOf, paintOf, textStyleOf, titleXml } from "./chart-style.ts";
import { OFFICE, type Package } from "./package.ts";
import { workbookOf } from "./workbook.ts";
import { DRAWING, emu, SCHEMAS, type Xml, xml } from "./xml.ts";

/** A native chart. The schema fixes the order of every element here, and PowerPoint refuses any other. */

const points = (values: (string | number | null)[]): Xml =>
  xml`<c:ptCount val="${values.length}"/>${values.map((value, index) => value !== null && xml`<c:pt idx="${index}"><c:v>${value}</c:v></c:pt>`)}`;

const strings = (range: string, values: string[]): Xml =>
  xml`<c:strRef><c:f>Sheet1!${range}</c:f><c:strCache>${points(values)}</c:strCache></c:strRef>`;

const numbers = (range: string, values: (string | number | null)[]): Xml =>
  xml`<c:numRef><c:f>Sheet1!${range}</c:f><c:numCache><c:formatCode>General</c:formatCode>${points(values)}</c:numCache></c:numRef>`;

function lookXml(chart: Chart, index: number): Xml {
  const fill = paintOf(chart, accentAt(index));
  if (isBars(chart)) return xml`<c:spPr>${fill}</c:spPr><c:invertIfNegative val="0"/>`;
  if (isArea(chart))
    return xml`<c:spPr>${paintOf(chart, accentAt(index), areaOpacity(chart))}${!isStacked(chart) && xml`<a:ln w="${emu(1.5)}">${fill}</a:ln>`}</c:spPr>`;
  if (chart.type === "pie")
    return xml`${chart.categories.map(
      (_, at) =>
        xml`<c:dPt><c:idx val="${at}"/><c:bubble3D val="0"/><c:spPr>${paintOf(chart, accentAt(at))}<a:ln w="${emu(2)}">${paintOf(chart, "background")}</a:ln></c:spPr></c:dPt>`,
    )}`;
  const dot = hasDots(chart)
    ? xml`<c:symbol val="circle"/><c:size val="${dotSize(chart)}"/><c:spPr>${fill}<a:ln><a:noFill/></a:ln></c:spPr>`
    : xml`<c:symbol val="none"/>`;
  return xml`<c:spPr><a:ln w="${emu(hasDots(chart) ? 2.5 : 1.75)}">${chart.type === "line" ? fill : xml`<a:noFill/>`}<a:round/></a:ln></c:spPr><c:marker>${dot}</c:marker>`;
}

function labelsXml(chart: Chart): Xml {
  const place = isStacked(chart) ? "ctr" : chart.type === "line" ? "t" : "outEnd";
  return xml`<c:dLbls><c:numFmt formatCode="${formatOf(chart)}" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>${textStyleOf(chart, isStacked(chart) ? "background" : "ink")}<c:dLblPos val="${place}"/>
    <c:showLegendKey val="0"/><c:showVal val="1"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/></c:dLbls>`;
}

function seriesXml(chart: Chart, { name, values }: Chart["series"][number], index: number): Xml {
  const { type, categories } = chart;
  const column = letterAt(index + 1);
  const under = (letter: string): string => `$${letter}$2:$${letter}$${categories.length + 1}`;
  const data =
    type === "scatter"
      ? xml`<c:xVal>${numbers(under("A"), categories)}</c:xVal><c:yVal>${numbers(under(column), values)}</c:yVal>`
      : xml`<c:cat>${strings(under("A"), categories)}</c:cat><c:val>${numbers(under(column), values)}</c:val>`;
  return xml`<c:ser>
    <c:idx val="${index}"/><c:order val="${index}"/><c:tx>${strings(`$${column}$1`, [name])}</c:tx>
    ${lookXml(chart, index)}${(chart.labelled || type === "pie") && labelsXml(chart)}${data}
    ${(type === "line" || type === "scatter") && xml`<c:smooth val="0"/>`}
  </c:ser>`;
}

function plotXml(chart: Chart): Xml {
  const { type, horizontal } = chart;
  const series = xml`<c:varyColors val="${Number(type === "pie")}"/>${chart.series.map((one, index) => seriesXml(chart, one, index))}`;
  const axes = xml`<c:axId val="1"/><c:axId val="2"/>`;
  const grouping = xml`<c:grouping val="${isStacked(chart) ? "stacked" : isBars(chart) ? "clustered" : "standard"}"/>`;
  if (type === "pie") return xml`<c:pieChart>${series}<c:firstSliceAng val="0"/></c:pieChart>`;
  if (type === "line") return xml`<c:lineChart>${grouping}${series}<c:marker val="1"/>${axes}</c:lineChart>`;
  if (type === "scatter")
    return xml`<c:scatterChart><c:scatterStyle val="lineMarker"/>${series}${axes}</c:scatterChart>`;
  if (isArea(chart)) return xml`<c:areaChart>${grouping}${series}${axes}</c:areaChart>`;
  const gap = Math.round((100 / BAR_SHARE - 100) * (isStacked(chart) ? 1 : chart.series.length));
  return xml`<c:barChart><c:barDir val="${horizontal ? "bar" : "col"}"/>${grouping}${series}<c:gapWidth val="${gap}"/>${isStacked(chart) && xml`<c:overlap val="100"/>`}${axes}</c:barChart>`;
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
        ${titleXml(chart, chart.title, { size: CHART_TITLE, isBold: true })}<c:autoTitleDeleted val="${Number(!chart.title)}"/>
        <c:plotArea>${layoutXml(chart, theme)}${plotXml(chart)}${chart.type !== "pie" && axesXml(chart, theme)}<c:spPr><a:noFill/></c:spPr></c:plotArea>
        ${hasLegend(chart) && xml`<c:legend><c:legendPos val="${chart.type === "pie" ? "r" : "b"}"/><c:overlay val="0"/></c:legend>`}<c:plotVisOnly val="1"/><c:dispBlanksAs val="gap"/>
      </c:chart>
      <c:spPr><a:noFill/><a:ln><a:noFill/></a:ln></c:spPr>${textStyleOf(chart)}
      <c:externalData r:id="${file.relate(path, "package", data)}"><c:autoUpdate val="0"/></c:externalData>
    </c:chartSpace>`,
  );
  return path;
}
