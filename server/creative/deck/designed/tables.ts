import { z } from "zod";
import { placeChart } from "../../../../projections/render/design/chart.ts";
import { chartOf } from "../../../../projections/render/design/chart-data.ts";
import { ChartOptions } from "../../../../projections/render/design/chart-options.ts";
import { FONTS } from "../../../../projections/render/design/fonts.ts";
import type { Cell, Chart, Grid } from "../../../../projections/render/design/shapes.ts";
import { type Box, boundsOf } from "../../../../projections/values/geometry.ts";
import { type Border, bySide, colorIn, contentBox, readBorder, readGradient } from "./css.ts";
import { boundsUnder, scaleOf } from "./geometry.ts";
import { fitted } from "./photos.ts";
import { type ElementScope, isElement, type SceneItem } from "./scene.ts";
import type { ElementSnapshot } from "./snapshot.ts";
import { layoutWithin, stackAll } from "./text-boxes.ts";

const ChartMarkup = z.object({ options: ChartOptions, rows: z.array(z.array(z.string())) });

/** The native chart for the drawing that `chartElement` made. */
export function chartShape(element: ElementSnapshot, { matrix, scene }: ElementScope): Chart {
  const { attributes } = element;
  const { options, rows } = ChartMarkup.parse(JSON.parse(attributes["data-chart"] ?? ""));
  const drawn = { hash: "", width: Number(attributes.width), height: Number(attributes.height) };
  const box = boundsUnder(fitted(drawn, contentBox(element), "contain", "50% 50%"), matrix);
  const colors = Object.keys(scene.theme.colors).map((name) => [name, colorIn(attributes[`--${name}`] ?? "")]);
  return { ...placeChart(chartOf({ rows }, options), box), colors: Object.fromEntries(colors) };
}

interface TableCell {
  element: ElementSnapshot;
  /** Its row, its row group and the table, whose backgrounds and borders show through. */
  around: ElementSnapshot[];
}

const cellsIn = (element: ElementSnapshot, around: ElementSnapshot[] = []): TableCell[] =>
  element.style.display === "table-cell"
    ? [{ element, around }]
    : element.children.filter(isElement).flatMap((child) => cellsIn(child, [element, ...around]));

const edgeOf = ({ x, y, width, height }: Box) => ({ left: x, top: y, right: x + width, bottom: y + height });

/** The distinct positions of the lines between cells. */
const linesAt = (starts: number[], end: number): number[] =>
  [...starts, end].sort((a, b) => a - b).filter((at, index, all) => at - (all[index - 1] ?? -Infinity) > 1);

const EMPTY: Cell = {
  face: FONTS.sans,
  paint: "ink",
  paragraphs: [],
  width: 0,
  height: 0,
  formulas: [],
  borders: {},
  insets: bySide(() => 0),
};

/** A native table, followed by whatever its cells hold besides one column of text. `read` gives a cell's content. */
export function tableItems(
  table: ElementSnapshot,
  scope: ElementScope,
  read: (cell: ElementSnapshot, around: ElementSnapshot[]) => SceneItem[],
): SceneItem[] {
  const cells = cellsIn(table).filter(({ element: { box } }) => box.width > 1 && box.height > 1);
  if (cells.length === 0) return [];
  const scale = scaleOf(scope.matrix);
  const bounds = boundsOf(cells.map(({ element }) => element.box));
  const xs = linesAt(
    cells.map(({ element }) => element.box.x),
    bounds.x + bounds.width,
  );
  const ys = linesAt(
    cells.map(({ element }) => element.box.y),
    bounds.y + bounds.height,
  );
  const lengths = (lines: number[]): number[] => lines.slice(1).map((at, index) => (at - (lines[index] ?? 0)) * scale);
  const columns = lengths(xs);
  const rows = lengths(ys).map((height) => ({ height, cells: columns.map((): Cell => ({ ...EMPTY, borders: {} })) }));
  const above: SceneItem[] = [];

  for (const { element, around } of cells) {
    const own = edgeOf(element.box);
    const indexOf = (lines: number[], at: number): number => lines.findIndex((line) => line > at - 1.01);
    const [column, row] = [indexOf(xs, own.left), indexOf(ys, own.top)];
    const span = { columns: indexOf(xs, own.right) - column, rows: indexOf(ys, own.bottom) - row };
    const layers = [element, ...around.slice(0, -1)];
    const fill = layers
      .map(
        ({ style, box }) =>
          readGradient(style["background-image"], box, scope.opacity) ??
          colorIn(style["background-color"], scope.opacity),
      )
      .find(Boolean);
    const borders = bySide((side) => {
      const touching = layers.filter(({ box }) => Math.abs(edgeOf(box)[side] - own[side]) < 2);
      const [widest]: (Border | undefined)[] = touching
        .map(({ style }) => readBorder(style[`border-${side}`], scope.opacity))
        .sort((a, b) => b.width - a.width);
      return widest?.color && widest.width > 0 ? { paint: widest.color, weight: widest.width * scale } : undefined;
    });
    const content = stackAll(read(element, around.slice(0, -1)));
    const [only] = content;
    const isPlain = only?.kind === "text" && content.filter(({ kind }) => kind === "text").length === 1;
    const text = isPlain && layoutWithin(only, boundsUnder(element.box, scope.matrix));
    above.push(...content.slice(text ? 1 : 0));
    for (const [down, { cells: spanned }] of rows.slice(row, row + span.rows).entries())
      for (let across = 0; across < span.columns; across++) {
        const covered = { fromLeft: across > 0, fromAbove: down > 0 };
        spanned[column + across] = {
          ...EMPTY,
          fill,
          borders: { ...borders },
          ...(across || down ? { covered } : { ...text, span }),
        };
      }
  }

  // Neighbours share a border, and an office suite draws it only if both name it.
  for (const [row, { cells: all }] of rows.entries())
    for (const [column, { borders = {} }] of all.entries()) {
      const [next, under] = [all[column + 1]?.borders, rows[row + 1]?.cells[column]?.borders];
      if (next) borders.right = next.left = borders.right ?? next.left;
      if (under) borders.bottom = under.top = borders.bottom ?? under.top;
    }
  const grid: Grid = { kind: "grid", ...boundsUnder(bounds, scope.matrix), columns, rows, padding: { x: 0, y: 0 } };
  return [grid, ...above];
}
