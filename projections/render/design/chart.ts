import type { Box } from "../../values/geometry.ts";
import { FONTS } from "./fonts.ts";
import { type Chart, type ChartData, type Line, label, type Panel, type TextStyle, type Wedge } from "./shapes.ts";
import { accentAt, type Theme } from "./theme.ts";
import { oneLine, plain, typeset } from "./typeset.ts";

/** A deck's file holds a native chart. These marks are the same chart for previews, sites and pictures. */
type Mark = Panel | Line | Wedge;

export const CHART_TEXT = 13;
const LINE = 18;
/** The width left for the values on each side of a pie. */
const PIE_LABEL = 42;

export function placeChart(data: ChartData, box: Box): Chart {
  const { type, categories, series } = data;
  const longest = Math.max(
    ...categories.map((name) => typeset(plain(name), 2000, CHART_TEXT, { face: FONTS.sans, paint: "ink" }).width),
  );
  const horizontal = type === "bar" && categories.length <= 16 && longest > (box.width - 60) / categories.length;
  const marks = categories.length * series.length;
  return {
    kind: "chart",
    ...data,
    ...box,
    horizontal,
    labelled: marks <= (horizontal ? box.height / 20 : box.width / 52) && (type !== "line" || series.length === 1),
  };
}

/** Round steps that cover the values and zero: up to ten, as an office suite chooses for the native chart. */
export function scaleOf({ series, horizontal, width, height }: Chart): { low: number; high: number; step: number } {
  const values = series.flatMap(({ values }) => values.map((value) => value ?? 0));
  const least = Math.min(0, ...values);
  const most = Math.max(0, ...values);
  const rough =
    ((most - least || 1) * 1.05) / Math.max(3, Math.min(10, Math.floor(horizontal ? width / 90 : height / 28)));
  const magnitude = 10 ** Math.floor(Math.log10(rough));
  const step = magnitude * ([1, 2, 5].find((factor) => factor * magnitude >= rough) ?? 10);
  return {
    low: Math.floor((least * 1.05) / step) * step,
    high: Math.ceil((most * 1.05) / step) * step || (least < 0 ? 0 : step),
    step,
  };
}

const spelled = ({ prefix, suffix }: ChartData, value: number): string =>
  `${value < 0 ? "-" : ""}${prefix}${Math.abs(value).toLocaleString("en-US", { maximumSignificantDigits: 10 })}${suffix}`;

type Write = (text: string, x: number, middle: number, width: number, align?: TextStyle["align"]) => Panel;

const swatch = (x: number, middle: number, index: number): Panel => ({
  kind: "panel",
  x,
  y: middle - 5,
  width: 10,
  height: 10,
  fill: accentAt(index),
});

/** Colours repeat after six slices, so a gap separates each slice from the next. */
function pieMarks(chart: Chart, plot: Box, write: Write): Mark[] {
  const values = (chart.series[0]?.values ?? []).map((value) => value ?? 0);
  const total = values.reduce((sum, value) => sum + value, 0) || 1;
  const radius = plot.width / 2;
  const [x, y] = [plot.x + radius, plot.y + radius];
  const left = x + radius + PIE_LABEL + 8;
  let turned = 0;
  return values.flatMap((value, index): Mark[] => {
    const from = turned;
    const middle = y + (index - (values.length - 1) / 2) * 24;
    turned += value / total;
    const angle = (from + turned) * Math.PI;
    return [
      { kind: "wedge", x, y, radius, from, to: turned, fill: accentAt(index) },
      write(
        spelled(chart, value),
        x + (radius + 20) * Math.sin(angle) - 50,
        y - (radius + 14) * Math.cos(angle),
        100,
        "center",
      ),
      swatch(left, middle, index),
      write(chart.categories[index] ?? "", left + 18, middle, chart.x + chart.width - left - 18),
    ];
  });
}

function legendMarks({ series, x, y, width, height }: Chart, write: Write): Mark[] {
  const longest = width / series.length - 20;
  const widths = series.map(({ name }) => (write(name, 0, 0, longest).text?.width ?? 0) + 20);
  let next = x + (width - widths.reduce((sum, each) => sum + each, 0)) / 2;
  return series.flatMap(({ name }, index) => {
    const [left, middle] = [next, y + height - LINE];
    next += widths[index] ?? 0;
    return [swatch(left, middle, index), { ...write(name, left + 14, middle, longest), width: next - left - 14 }];
  });
}

function ticksOf(chart: Chart): number[] {
  const { low, high, step } = scaleOf(chart);
  return Array.from({ length: Math.round((high - low) / step) + 1 }, (_, index) => low + index * step);
}

/** The box inside the axes, or around the pie. */
export function plotArea(chart: Chart, { body }: Theme): Box {
  const { x, y, width, height } = chart;
  if (chart.type === "pie") {
    const side = Math.max(20, Math.min(height - 3 * LINE, width * 0.7 - 2 * PIE_LABEL));
    return { x: x + width * 0.35 - side / 2, y: y + (height - side) / 2, width: side, height: side };
  }
  const labels = chart.horizontal ? chart.categories : ticksOf(chart).map((tick) => spelled(chart, tick));
  const gutter =
    Math.max(...labels.map((text) => oneLine(text, width * 0.4, CHART_TEXT, { face: body, paint: "ink" }).width)) + 16;
  return { x: x + gutter, y: y + LINE, width: width - gutter - 24, height: height - 3.8 * LINE };
}

function plotMarks(chart: Chart, plot: Box, write: Write): Mark[] {
  const { horizontal, categories, series } = chart;
  const { low, high } = scaleOf(chart);
  const ticks = ticksOf(chart);
  const gutter = plot.x - chart.x;
  const band = (horizontal ? plot.height : plot.width) / categories.length;
  /** `along` is a position on the category axis, counted in categories. */
  const point = (along: number, value: number) => {
    const share = (value - low) / (high - low);
    return horizontal
      ? { x: plot.x + share * plot.width, y: plot.y + along * band }
      : { x: plot.x + along * band, y: plot.y + (1 - share) * plot.height };
  };
  const atLeft = (text: string, y: number): Panel => write(text, chart.x, y, gutter - 8, "right");
  const below = (text: string, x: number, width: number): Panel =>
    write(text, x - width / 2, plot.y + plot.height + 14, width, "center");
  const every = horizontal ? 1 : Math.ceil(56 / band);

  const axes = [
    ...ticks.flatMap((tick): Mark[] => {
      const start = point(0, tick);
      const text = spelled(chart, tick);
      return [
        {
          kind: "line",
          points: [start, point(categories.length, tick)],
          paint: "muted",
          weight: 0.75,
          opacity: tick === 0 ? 1 : 0.25,
        },
        horizontal ? below(text, start.x, 110) : atLeft(text, start.y),
      ];
    }),
    ...categories.flatMap((name, index) => {
      const { x, y } = point(index + 0.5, low);
      return index % every > 0 ? [] : horizontal ? atLeft(name, y) : below(name, x, band * every);
    }),
  ];
  const data = series.flatMap(({ values }, order) =>
    values.flatMap((value, index): Mark[] => {
      if (value === null) return [];
      const paint = accentAt(order);
      const thick = 0.68 / series.length;
      const next = values[index + 1];
      const along = index + (chart.type === "line" ? 0.5 : 0.16 + thick * (order + 0.5));
      const tip = point(along, value);
      const from = point(along - thick / 2, 0);
      const to = point(along + thick / 2, value);
      const text = spelled(chart, value);
      const valueLabel = horizontal
        ? write(text, value < 0 ? tip.x - 106 : tip.x + 6, tip.y, 100, value < 0 ? "right" : "left")
        : write(text, tip.x - 50, tip.y + (value < 0 ? 13 : -13), 100, "center");
      const marks: Mark[] = chart.labelled ? [valueLabel] : [];
      if (chart.type === "bar") {
        const size = { width: Math.abs(to.x - from.x), height: Math.abs(to.y - from.y) };
        return [
          { kind: "panel", x: Math.min(from.x, to.x), y: Math.min(from.y, to.y), ...size, fill: paint },
          ...marks,
        ];
      }
      if (typeof next === "number")
        marks.unshift({ kind: "line", points: [tip, point(along + 1, next)], paint, weight: 2.5 });
      return [
        ...marks,
        { kind: "panel", outline: "ellipse", x: tip.x - 3.5, y: tip.y - 3.5, width: 7, height: 7, fill: paint },
      ];
    }),
  );
  return [...axes, ...data, ...legendMarks(chart, write)];
}

export function chartMarks(chart: Chart, theme: Theme): Mark[] {
  const write: Write = (text, x, middle, width, align) =>
    label(
      { x, y: middle - LINE / 2, width, height: LINE },
      oneLine(text, width, CHART_TEXT, { face: theme.body, paint: "ink", align, anchor: "middle" }),
    );
  return (chart.type === "pie" ? pieMarks : plotMarks)(chart, plotArea(chart, theme), write);
}
