import { isArea, labelInterval, type Scale, scaleOf, xScaleOf } from "../../../../projections/render/design/chart.ts";
import type { Chart } from "../../../../projections/render/design/shapes.ts";
import type { Theme } from "../../../../projections/render/design/theme.ts";
import { formatOf, paintOf, textStyleOf, titleXml } from "./chart-style.ts";
import { emu, type Xml, xml } from "./xml.ts";

const NO_TICKS = xml`<c:majorTickMark val="none"/><c:minorTickMark val="none"/>`;

/** LibreOffice ignores `tickLblSkip`, and skips crowded labels only if their angle is not exactly zero. */
const ALMOST_LEVEL = 1;

const ruleXml = (chart: Chart, opacity: number): Xml =>
  xml`<c:spPr><a:ln w="${emu(0.75)}">${paintOf(chart, "muted", opacity)}</a:ln></c:spPr>`;

/** An axis starts at zero if the preview's does, and is otherwise left free to follow edited data. */
const scalingXml = ({ low }: Scale): Xml =>
  xml`<c:scaling><c:orientation val="minMax"/>${low === 0 && xml`<c:min val="0"/>`}</c:scaling><c:delete val="0"/>`;

function xAxisXml(chart: Chart, theme: Theme): Xml {
  const { horizontal } = chart;
  const every = chart.type === "scatter" ? 1 : labelInterval(chart, theme);
  const title = titleXml(chart, chart.xTitle, { paint: "muted", isUpright: horizontal });
  const rest = xml`${NO_TICKS}<c:tickLblPos val="low"/>${ruleXml(chart, 1)}${textStyleOf(chart, "ink", every > 1 ? ALMOST_LEVEL : 0)}<c:crossAx val="2"/><c:crosses val="autoZero"/>`;
  if (chart.type === "scatter")
    return xml`<c:valAx><c:axId val="1"/>${scalingXml(xScaleOf(chart))}<c:axPos val="b"/><c:majorGridlines>${ruleXml(chart, 0.25)}</c:majorGridlines>
      ${title}<c:numFmt formatCode="General" sourceLinked="0"/>${rest}<c:crossBetween val="midCat"/></c:valAx>`;
  return xml`<c:catAx><c:axId val="1"/><c:scaling><c:orientation val="${horizontal ? "maxMin" : "minMax"}"/></c:scaling><c:delete val="0"/><c:axPos val="${horizontal ? "l" : "b"}"/>
    ${title}${rest}${every > 1 && xml`<c:tickLblSkip val="${every}"/>`}</c:catAx>`;
}

export function axesXml(chart: Chart, theme: Theme): Xml {
  const { horizontal, prefix, suffix } = chart;
  const scale = scaleOf(chart);
  // An office suite may choose a finer step than the preview does.
  const format =
    prefix || suffix || scale.step >= 200 ? formatOf(chart, [scale.step < 5 ? scale.step / 10 : 0]) : "General";
  return xml`${xAxisXml(chart, theme)}<c:valAx>
    <c:axId val="2"/>${scalingXml(scale)}<c:axPos val="${horizontal ? "b" : "l"}"/><c:majorGridlines>${ruleXml(chart, 0.25)}</c:majorGridlines>
    ${titleXml(chart, chart.yTitle, { paint: "muted", isUpright: !horizontal })}<c:numFmt formatCode="${format}" sourceLinked="0"/>${NO_TICKS}<c:tickLblPos val="${horizontal ? "nextTo" : "low"}"/>
    <c:spPr><a:ln><a:noFill/></a:ln></c:spPr><c:crossAx val="1"/><c:crosses val="${horizontal ? "max" : "autoZero"}"/>
    <c:crossBetween val="${isArea(chart) || chart.type === "scatter" ? "midCat" : "between"}"/>
  </c:valAx>`;
}
