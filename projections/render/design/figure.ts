import type { Code, Table } from "mdast";
import type { Box } from "../../values/geometry.ts";
import { placeChart } from "./chart.ts";
import { CHART_TYPES, chartOf, readRows } from "./chart-data.ts";
import { drawCode } from "./code.ts";
import { drawDiagram } from "./diagram.ts";
import { isFlowchart, readFlowchart } from "./flowchart.ts";
import { runsOf, wordsOf } from "./prose.ts";
import type { Drawing } from "./shapes.ts";
import { drawTable } from "./table.ts";
import type { Theme } from "./theme.ts";

export type Figure = Code | Table;
export type FigureKind = "table" | "chart" | "diagram" | "code";

/** A fence marked `chart bar`, `chart line` or `chart pie` holds CSV; one marked `mermaid` holds a flowchart. */
export function kindOf(figure: Figure): FigureKind {
  if (figure.type === "table") return "table";
  if (figure.lang === "chart") return "chart";
  return figure.lang === "diagram" || (figure.lang === "mermaid" && isFlowchart(figure.value)) ? "diagram" : "code";
}

export const rowsOf = ({ children }: Table): string[][] =>
  children.map((row) => row.children.map((cell) => wordsOf(runsOf(cell.children))));

/** Throws `Refused` for a chart or a diagram that cannot be read. */
export function drawFigure(figure: Figure, kind: FigureKind, box: Box, theme: Theme): Drawing {
  if (kind === "chart") {
    const type = CHART_TYPES.find((name) => figure.type === "code" && figure.meta?.includes(name)) ?? "bar";
    const rows = figure.type === "table" ? rowsOf(figure) : readRows(figure.value);
    return { shapes: [placeChart(chartOf(type, rows), box)], load: 0 };
  }
  if (figure.type === "table") return drawTable(figure, box, theme);
  return kind === "diagram" ? drawDiagram(readFlowchart(figure.value), box, theme) : drawCode(figure, box);
}
