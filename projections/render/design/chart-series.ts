import type { Point } from "../../values/geometry.ts";
import { dotSize, hasDots, isArea, isBars, isStacked, spansOf, spelled } from "./chart.ts";
import type { Chart, Line, Panel, PathStep, TextStyle, Wedge } from "./shapes.ts";
import { accentAt } from "./theme.ts";

/** Draws a chart's values as bars, lines, areas or dots. */

export type Mark = Panel | Line | Wedge;
export type Write = (
  text: string,
  x: number,
  middle: number,
  width: number,
  look?: Partial<TextStyle>,
  size?: number,
) => Panel;

export interface Plot {
  /** `along` runs from 0 to 1 on the axis of the categories. */
  point(along: number, value: number): Point;
  along(category: number): number;
}

/** The share of a category's width that its bars fill. */
export const BAR_SHARE = 0.68;

/** Areas that overlap show through each other, and have outlines. */
export const areaOpacity = (chart: Chart): number => (isStacked(chart) ? 0.9 : 0.2);

interface Step {
  along: number;
  from: number;
  to: number;
  value: number;
}

function valueLabel(chart: Chart, tip: Point, value: number, write: Write): Panel {
  const text = spelled(chart, value);
  return chart.horizontal
    ? write(text, value < 0 ? tip.x - 146 : tip.x + 6, tip.y, 140, { align: value < 0 ? "right" : "left" })
    : write(text, tip.x - 70, tip.y + (value < 0 ? 13 : -13), 140, { align: "center" });
}

function barMarks(chart: Chart, steps: Step[], order: number, { point }: Plot, write: Write): Mark[] {
  const [count, place] = isStacked(chart) ? [1, 0] : [chart.series.length, order];
  const thick = BAR_SHARE / count / chart.categories.length;
  return steps.flatMap(({ along, from, to, value }): Mark[] => {
    const middle = along + thick * (place + 0.5 - count / 2);
    const [a, b] = [point(middle - thick / 2, from), point(middle + thick / 2, to)];
    const box = {
      x: Math.min(a.x, b.x),
      y: Math.min(a.y, b.y),
      width: Math.abs(b.x - a.x),
      height: Math.abs(b.y - a.y),
    };
    const bar: Panel = { kind: "panel", ...box, fill: accentAt(order) };
    if (!chart.labelled) return [bar];
    if (!isStacked(chart)) return [bar, valueLabel(chart, point(middle, to), value, write)];
    const { x, y } = point(middle, (from + to) / 2);
    return [bar, write(spelled(chart, value), x - 70, y, 140, { align: "center", paint: "background" })];
  });
}

function areaMark(chart: Chart, steps: Step[], order: number, { point }: Plot): Panel {
  const outline = [
    ...steps.map(({ along, to }) => point(along, to)),
    ...steps.map(({ along, from }) => point(along, from)).reverse(),
  ];
  const path = outline.map(
    ({ x, y }, index): PathStep => ({ command: index ? "line" : "move", points: [{ x: x - chart.x, y: y - chart.y }] }),
  );
  const { x, y, width, height } = chart;
  const fill = accentAt(order);
  return {
    kind: "panel",
    x,
    y,
    width,
    height,
    path,
    fill,
    opacity: areaOpacity(chart),
    stroke: isStacked(chart) ? undefined : fill,
  };
}

function pointMarks(chart: Chart, steps: Step[], order: number, { point }: Plot, write: Write): Mark[] {
  const [paint, size] = [accentAt(order), dotSize(chart)];
  const points = steps.map(({ along, to }) => point(along, to));
  const line: Line = { kind: "line", points, paint, weight: hasDots(chart) ? 2.5 : 1.75, isRound: true };
  const dots = points.map(
    ({ x, y }): Panel => ({
      kind: "panel",
      outline: "ellipse",
      x: x - size / 2,
      y: y - size / 2,
      width: size,
      height: size,
      fill: paint,
    }),
  );
  return [
    ...(chart.type === "line" && points.length > 1 ? [line] : []),
    ...(hasDots(chart) || points.length === 1 ? dots : []),
    ...(chart.labelled ? steps.map(({ along, value }) => valueLabel(chart, point(along, value), value, write)) : []),
  ];
}

export function seriesMarks(chart: Chart, plot: Plot, write: Write): Mark[] {
  return spansOf(chart).flatMap((spans, order) => {
    // A missing value leaves a gap, so the values come in runs.
    const runs: Step[][] = [[]];
    for (const [index, span] of spans.entries()) {
      const value = chart.series[order]?.values[index] ?? 0;
      if (span) runs.at(-1)?.push({ along: plot.along(index), from: span[0], to: span[1], value });
      else runs.push([]);
    }
    return runs.flatMap((steps) => {
      if (isBars(chart)) return barMarks(chart, steps, order, plot, write);
      return isArea(chart) && steps.length > 1
        ? areaMark(chart, steps, order, plot)
        : pointMarks(chart, steps, order, plot, write);
    });
  });
}
