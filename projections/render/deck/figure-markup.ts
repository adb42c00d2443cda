import type { Element, ElementContent, Properties } from "hast";
import { select, selectAll } from "hast-util-select";
import { s } from "hastscript";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Box } from "../../values/geometry.ts";
import { OPTION_NAMES, readOptions } from "../design/chart-options.ts";
import { drawDiagram } from "../design/diagram.ts";
import { drawChart } from "../design/figure.ts";
import { wordOf } from "../design/prose.ts";
import type { Drawing } from "../design/shapes.ts";
import { drawShape } from "../design/svg.ts";
import type { Theme } from "../design/theme.ts";
import { POINTS_PER_PIXEL } from "./stylesheet.ts";

/** An element's text, with a line for each paragraph, item or break. */
export function textOfElement(element: Element): string {
  const text = (node: ElementContent): string => {
    if (node.type !== "element") return node.type === "text" ? node.value.replace(/\s+/g, " ") : "";
    const inner = node.children.map(text).join("");
    if (/^su[pb]$/.test(node.tagName)) return wordOf({ text: inner, script: node.tagName === "sup" ? "super" : "sub" });
    return /^(?:p|li|div|br|h\d)$/.test(node.tagName) ? `\n${inner}\n` : inner;
  };
  return text(element)
    .replace(/\s*\n\s*/g, "\n")
    .trim();
}

/**
 * Replaces an element with the SVG of a drawing, in the theme's CSS variables, which the slide may override. An element
 * that cannot be drawn stays as it is.
 */
function drawnElement(element: Element, theme: Theme, draw: (box: Box) => Drawing & { data?: Properties }): Element {
  const { dataChart, width: across, height: down, ...others } = element.properties;
  const [width = 0, height = 0] = [Number(across ?? 640), Number(down ?? 400)];
  try {
    if (!(width >= 160 && height >= 120))
      throw new Refused(invalid("A figure's width and height are numbers of pixels, at least 160 and 120."));
    const box = { x: 0, y: 0, width: width * POINTS_PER_PIXEL, height: height * POINTS_PER_PIXEL };
    const { shapes, problems = [], data } = draw(box);
    const colors = Object.fromEntries(
      Object.keys(theme.colors).map((name) => [name, `var(--${name})`]),
    ) as Theme["colors"];
    const svg = s(
      "svg",
      {
        width,
        height,
        viewBox: `0 0 ${box.width} ${box.height}`,
        dataDrawn: "",
        dataProblem: problems.join(" ") || undefined,
        ...data,
      },
      shapes.flatMap((shape) => drawShape(shape, { theme: { ...theme, colors }, addressOf: () => "" })),
    );
    return { ...svg, properties: { ...others, ...svg.properties } };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    return { ...element, properties: { ...others, dataProblem: error.detail } };
  }
}

/** Draws `<table data-chart="bar" width="640" height="400">`. The SVG carries the data for the export. */
export const chartElement = (table: Element, theme: Theme): Element =>
  drawnElement(table, theme, (box) => {
    const written = OPTION_NAMES.map((name) => [
      name,
      table.properties[`data${name.replace(/./, (first) => first.toUpperCase())}`],
    ]);
    const hasHeadings = select("th", select("tr", table)) && !select("td", select("tr", table));
    const { headings = hasHeadings ? "yes" : undefined, ...others } = Object.fromEntries(written);
    const options = readOptions(`${table.properties.dataChart}`, { headings, ...others });
    const rows = selectAll("caption, tr", table).map((row) =>
      (row.tagName === "tr" ? selectAll("th, td", row) : [row]).map(textOfElement),
    );
    const data = { dataChart: JSON.stringify({ options, rows }), dataPaints: Object.keys(theme.colors).join(" ") };
    return { ...drawChart({ rows }, options, box, theme), data };
  });

/** Draws `<pre class="mermaid" width="640" height="400">`. Its HTML is its source, so a label may hold `<br>`. */
export function diagramElement(listing: Element, theme: Theme): Element {
  const sourceOf = (node: ElementContent): string => {
    if (node.type !== "element") return node.type === "text" ? node.value : "";
    const inner = node.children.map(sourceOf).join("");
    return node.tagName === "code" ? inner : `<${node.tagName}>${inner && `${inner}</${node.tagName}>`}`;
  };
  return drawnElement(listing, theme, (box) => drawDiagram(listing.children.map(sourceOf).join(""), box, theme));
}
