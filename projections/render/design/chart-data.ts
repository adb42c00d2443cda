import { invalid, Refused } from "../../../schema/refusal.ts";
import { chooseColumns, MOST_SERIES, nameOfColumn } from "./chart-columns.ts";
import type { ChartOptions } from "./chart-options.ts";
import { type Column, tableOf } from "./chart-table.ts";
import { decimalMarkOf, readAmounts, type Unit } from "./numbers.ts";
import type { Rows } from "./rows.ts";
import type { ChartData } from "./shapes.ts";

type Plotted = Pick<ChartData, "categories" | "series">;

const MOST = { categories: 2_000, slices: 12 };

const refuse = (detail: string): never => {
  throw new Refused(invalid(detail));
};

const withUnit = (name: string, { prefix, suffix }: Unit): string =>
  name.includes(prefix + suffix) ? name : `${name} (${prefix}${suffix})`.trim();

function sampleOf({ cells }: Column): string {
  const values = [...new Set(cells.filter(Boolean))];
  const shown = [...values.slice(0, 3).map((value) => value.slice(0, 30)), ...(values.length > 3 ? ["…"] : [])];
  return shown.length > 0 ? ` (${shown.join(", ")})` : "";
}

/** Makes a series of each value in `by`. Points of a scatter chart keep their own rows, since they may share an x. */
function pivot({ categories: names, series: [only] }: Plotted, by: Column, isScatter: boolean): Plotted {
  const categories = isScatter ? names : [...new Set(names)];
  const groups = [...new Set(by.cells)];
  if (groups.length > MOST_SERIES)
    refuse(`A chart shows at most ${MOST_SERIES} series, and "${nameOfColumn(by)}" has ${groups.length} values.`);
  const series = groups.map((name) => {
    const found = new Map<number, number | null>();
    for (const [row, category] of names.entries()) {
      if (by.cells[row] !== name) continue;
      const at = isScatter ? row : categories.indexOf(category);
      if (found.has(at)) refuse(`Two rows are for "${category}" and "${name}". Add them up, or choose other columns.`);
      found.set(at, only?.values[row] ?? null);
    }
    return { name, values: categories.map((_, at) => found.get(at) ?? null) };
  });
  return { categories, series };
}

function assertFits(type: ChartData["type"], { categories, series }: Plotted): void {
  const [mostSeries, mostRows] = type === "pie" ? [1, MOST.slices] : [MOST_SERIES, MOST.categories];
  if (series.length > mostSeries)
    refuse(
      `A ${type} chart shows at most ${mostSeries} series. Set y to choose from ${series.map(({ name }) => name).join(", ")}.`,
    );
  if (categories.length > mostRows)
    refuse(`A ${type} chart shows at most ${mostRows} rows, and this has ${categories.length}.`);
  const negative = series[0]?.values.findIndex((value) => (value ?? 0) < 0) ?? -1;
  if (type === "pie" && negative >= 0)
    refuse(`A pie cannot show the negative value in the row "${categories[negative]}".`);
}

/** A table's chart, with a remark on each thing that was left out or assumed. Throws `Refused` rather than guess a number. */
export function chartOf({ rows, delimiter }: Rows, options: ChartOptions): ChartData & { remarks: string[] } {
  const { type } = options;
  const isScatter = type === "scatter";
  const { title, columns, remarks } = tableOf(rows, options);
  const { x, ys, by } = chooseColumns(columns, options);
  for (const unused of type === "pie" ? [options.xTitle, options.yTitle] : [])
    if (unused) remarks.push(`The axis title "${unused}" was left out, since a pie has no axes.`);
  // Whoever sets y knows what it leaves out.
  for (const column of options.y ? [] : columns)
    if (![x, by, ...ys].includes(column))
      remarks.push(`The column "${nameOfColumn(column)}"${sampleOf(column)} was left out of the chart.`);

  const numbers = [...ys, ...(isScatter ? [x] : [])].flatMap(({ cells }) => cells);
  const { mark, remark } = options.decimal ? { mark: options.decimal } : decimalMarkOf(numbers, delimiter === ";");
  if (remark) remarks.push(remark);
  const amounts = readAmounts(
    ys.map(({ cells }) => cells),
    x.cells,
    mark,
  );
  const isOneUnit = new Set(amounts.map(({ prefix, suffix }) => prefix + suffix)).size === 1;
  const { prefix = "", suffix = "" } = (isOneUnit && amounts[0]) || {};
  const series = amounts.map((column, index) => {
    const name = ys[index]?.heading || (ys.length > 1 ? (ys[index]?.letter ?? "") : "");
    return { name: isOneUnit ? name : withUnit(name, column), values: column.values };
  });

  const [across] = isScatter ? readAmounts([x.cells], x.cells, mark) : [];
  const categories = across?.values.map(
    (value, row) => `${value ?? refuse(`Row ${row + 1} has no "${nameOfColumn(x)}".`)}`,
  );
  const wide = { categories: categories ?? x.cells, series };
  const plotted = by ? pivot(wide, by, isScatter) : wide;
  assertFits(type, plotted);
  const subject = across ? withUnit(x.heading, across) : x.heading;
  const measure = series.length === 1 ? (series[0]?.name ?? "") : "";
  const titles =
    type === "pie"
      ? { title: title || measure, xTitle: "", yTitle: "" }
      : { title, xTitle: options.xTitle ?? subject, yTitle: options.yTitle ?? measure };
  return {
    type,
    subject: by?.heading ? `${subject} / ${by.heading}` : subject,
    ...titles,
    ...plotted,
    prefix,
    suffix,
    remarks,
  };
}
