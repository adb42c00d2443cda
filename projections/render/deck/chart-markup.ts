import type { Element, ElementContent } from "hast";
import { selectAll } from "hast-util-select";
import { s } from "hastscript";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { placeChart } from "../design/chart.ts";
import { CHART_TYPES, chartOf } from "../design/chart-data.ts";
import { drawShape } from "../design/svg.ts";
import type { Theme } from "../design/theme.ts";
import { POINTS_PER_PIXEL } from "./stylesheet.ts";

/** An element's text, with a line for each paragraph, item or break. */
export function textOfElement(element: Element): string {
  const text = (node: ElementContent): string => {
    if (node.type !== "element") return node.type === "text" ? node.value.replace(/\s+/g, " ") : "";
    const inner = node.children.map(text).join("");
    return /^(?:p|li|div|br|h\d)$/.test(node.tagName) ? `\n${inner}\n` : inner;
  };
  return text(element)
    .replace(/\s*\n\s*/g, "\n")
    .trim();
}

/**
 * Draws `<table data-chart="bar" width="640" height="400">` as SVG that carries its data for the export. Its colours
 * are the theme's CSS variables, which the slide may override. A table that cannot be drawn stays a table.
 */
export function chartElement(table: Element, theme: Theme): Element {
  const { dataChart, width: across, height: down, ...others } = table.properties;
  const [width = 0, height = 0] = [Number(across ?? 640), Number(down ?? 400)];
  try {
    const type = CHART_TYPES.find((name) => name === dataChart);
    if (!type) throw new Refused(invalid(`There is no chart type "${dataChart}". Use ${CHART_TYPES.join(", ")}.`));
    if (!(width >= 160 && height >= 120))
      throw new Refused(invalid("A chart's width and height are numbers of pixels, at least 160 and 120."));
    const rows = selectAll("tr", table).map((row) => selectAll("th, td", row).map(textOfElement));
    const data = chartOf(type, rows);
    const chart = placeChart(data, { x: 0, y: 0, width: width * POINTS_PER_PIXEL, height: height * POINTS_PER_PIXEL });
    const colors = Object.fromEntries(
      Object.keys(theme.colors).map((name) => [name, `var(--${name})`]),
    ) as Theme["colors"];
    const svg = s(
      "svg",
      {
        width,
        height,
        viewBox: `0 0 ${chart.width} ${chart.height}`,
        dataChart: JSON.stringify({ type, rows }),
        dataPaints: Object.keys(colors).join(" "),
      },
      drawShape(chart, { theme: { ...theme, colors }, addressOf: () => "" }),
    );
    return { ...svg, properties: { ...others, ...svg.properties } };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { ...table, properties: { ...others, dataProblem: error.detail } };
  }
}
