import { type Box, centreOf, type Point } from "../../values/geometry.ts";
import {
  axisTitles,
  CHART_LINE,
  CHART_TEXT,
  CHART_TITLE,
  hasLegend,
  isArea,
  labelInterval,
  PIE_LABEL,
  plotArea,
  scaleOf,
  spelled,
  ticksOf,
  xScaleOf,
} from "./chart.ts";
import { type Mark, type Plot, seriesMarks, type Write } from "./chart-series.ts";
import { type Chart, label, type Panel } from "./shapes.ts";
import { accentAt, type Theme } from "./theme.ts";
import { oneLine } from "./typeset.ts";

/** A deck's file holds a native chart. These marks are the same chart for previews, notes, sites and pictures. */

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
  const { x, y } = centreOf(plot);
  const left = x + radius + PIE_LABEL + 8;
  let turned = 0;
  return values.flatMap((value, index): Mark[] => {
    const from = turned;
    const middle = y + (index - (values.length - 1) / 2) * 24;
    turned += value / total;
    const angle = (from + turned) * Math.PI;
    return [
      { kind: "wedge", x, y, radius, from, to: turned, fill: accentAt(index) },
      write(spelled(chart, value), x + (radius + 20) * Math.sin(angle) - 50, y - (radius + 14) * Math.cos(angle), 100, {
        align: "center",
      }),
      swatch(left, middle, index),
      write(chart.categories[index] ?? "", left + 18, middle, chart.x + chart.width - left - 18),
    ];
  });
}

function legendMarks({ series, x, y, width, height }: Chart, write: Write): Mark[] {
  const widthsUpTo = (longest: number): number[] =>
    series.map(({ name }) => (write(name, 0, 0, longest).text?.width ?? 0) + 28);
  const sum = (widths: number[]): number => widths.reduce((total, each) => total + each, 0);
  const longest = sum(widthsUpTo(width)) <= width ? width : width / series.length - 28;
  const widths = widthsUpTo(longest);
  let next = x + (width - sum(widths)) / 2;
  return series.flatMap(({ name }, index) => {
    const [left, middle] = [next, y + height - 14];
    next += widths[index] ?? 0;
    return [swatch(left, middle, index), { ...write(name, left + 14, middle, longest), width: next - left - 14 }];
  });
}

function plotOf(chart: Chart, box: Box): Plot {
  const { low, high } = scaleOf(chart);
  const { categories, horizontal } = chart;
  const across = chart.type === "scatter" ? xScaleOf(chart) : undefined;
  return {
    point(along, value) {
      const share = (value - low) / (high - low);
      return horizontal
        ? { x: box.x + share * box.width, y: box.y + along * box.height }
        : { x: box.x + along * box.width, y: box.y + (1 - share) * box.height };
    },
    along(index) {
      if (across) return (Number(categories[index]) - across.low) / (across.high - across.low);
      return isArea(chart) && categories.length > 1
        ? index / (categories.length - 1)
        : (index + 0.5) / categories.length;
    },
  };
}

function axisMarks(chart: Chart, theme: Theme, box: Box, { point, along }: Plot, write: Write): Mark[] {
  const { horizontal, categories } = chart;
  const scale = scaleOf(chart);
  const [leftTitle, bottomTitle] = axisTitles(chart);
  const left = chart.x + (leftTitle ? 28 : 0);
  const bottom = box.y + box.height;
  const atLeft = (text: string, y: number): Panel => write(text, left, y, box.x - left - 8, { align: "right" });
  const below = (text: string, x: number, width: number): Panel =>
    write(text, x - width / 2, bottom + 14, width, { align: "center" });
  const rule = (points: Point[], isAxis: boolean): Mark => ({
    kind: "line",
    points,
    paint: "muted",
    weight: 0.75,
    opacity: isAxis ? 1 : 0.25,
  });
  const values = ticksOf(scale).flatMap((tick) => {
    const [start, text] = [point(0, tick), spelled(chart, tick)];
    return [rule([start, point(1, tick)], tick === 0), horizontal ? below(text, start.x, 110) : atLeft(text, start.y)];
  });

  const every = labelInterval(chart, theme);
  const names =
    chart.type === "scatter"
      ? ticksOf(xScaleOf(chart)).flatMap((tick, index, { length }) => {
          const start = point(index / (length - 1), scale.low);
          const text = `${Number(tick.toPrecision(12))}`;
          return [rule([start, { ...start, y: box.y }], tick === 0), below(text, start.x, 110)];
        })
      : categories.flatMap((name, index) => {
          const { x, y } = point(along(index), scale.low);
          return index % every > 0
            ? []
            : horizontal
              ? atLeft(name, y)
              : below(name, x, (box.width / categories.length) * every);
        });

  const look = { align: "center", paint: "muted" } as const;
  const upright = write(leftTitle, chart.x + 12 - box.height / 2, box.y + box.height / 2, box.height, look);
  return [
    ...values,
    ...names,
    ...(leftTitle ? [{ ...upright, rotation: -90 }] : []),
    ...(bottomTitle ? [write(bottomTitle, box.x, bottom + 38, box.width, look)] : []),
  ];
}

export function chartMarks(chart: Chart, theme: Theme): Mark[] {
  const write: Write = (text, x, middle, width, look, size = CHART_TEXT) =>
    label(
      { x, y: middle - CHART_LINE / 2, width, height: CHART_LINE },
      oneLine(text, width, size, { face: theme.body, paint: "ink", anchor: "middle", ...look }),
    );
  const box = plotArea(chart, theme);
  const { title, x, y, width } = chart;
  const heading = title ? [write(title, x, y + 12, width, { align: "center", bold: true }, CHART_TITLE)] : [];
  if (chart.type === "pie") return [...heading, ...pieMarks(chart, box, write)];
  const plot = plotOf(chart, box);
  return [
    ...heading,
    ...axisMarks(chart, theme, box, plot, write),
    ...seriesMarks(chart, plot, write),
    ...(hasLegend(chart) ? legendMarks(chart, write) : []),
  ];
}

/** Says which words the drawing has no room for. An axis of dates or numbers needs only some of its names. */
export function crowdingOf(chart: Chart, theme: Theme): string[] {
  const shown = new Set(
    chartMarks(chart, theme).map((mark) => mark.kind === "panel" && mark.text?.paragraphs[0]?.runs[0]?.text),
  );
  const names = chart.type.match(/bar|pie/) ? chart.categories.filter((name) => !/\d/.test(name)) : [];
  const legend = chart.series.length > 1 ? chart.series.map(({ name }) => name) : [];
  const cut = [chart.title, chart.xTitle, chart.yTitle, ...legend, ...names].filter((text) => text && !shown.has(text));
  const listed = cut
    .slice(0, 5)
    .map((text) => `"${text}"`)
    .join(", ");
  return cut.length > 0
    ? [`The chart has no room to show ${listed}${cut.length > 5 ? ` and ${cut.length - 5} more` : ""} in full.`]
    : [];
}
