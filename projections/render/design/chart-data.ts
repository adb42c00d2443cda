import Papa from "papaparse";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { ChartData } from "./shapes.ts";

export const CHART_TYPES = ["bar", "line", "pie"] as const;
const MOST = { categories: 60, series: 6, slices: 12 };

const NUMBER =
  /^([-+−]?)(\p{Sc}?)\s?(-?(?:[1-9]\d{0,2}(?:,\d{3})+|\d*)(?:\.\d+)?(?:e[-+]?\d+)?)\s?(%|\p{Sc}|\p{L}{0,3})$/iu;
/** A comma that cannot be a mark between thousands. */
const DECIMAL_COMMA = /\.\d{3},\d|(?:\d{4}|\b0),\d|\d,(?!\d{3}(?!\d))\d/;
const MISSING = /^(?:[-–—]|n\/?a)?$/i;

const refuse = (detail: string): never => {
  throw new Refused(invalid(detail));
};

/** Rows of comma, semicolon, tab or bar separated values, without the empty ones. */
export function readRows(text: string): string[][] {
  const rows = text.replace(/^\uFEFF?sep=.\r?\n/, "");
  // A title above the headings has no separator, and would mislead the guess.
  const { delimiter } = Papa.parse(rows.replace(/^(?:[^,;\t|\n]*\n)+/, ""), {
    preview: 10,
    skipEmptyLines: "greedy",
  }).meta;
  const { data, errors } = Papa.parse<string[]>(rows, { delimiter, skipEmptyLines: "greedy" });
  const broken = errors.find(({ type }) => type === "Quotes");
  if (broken) refuse(`Row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed.`);
  return data.map((row) => row.map((cell) => cell.trim()));
}

/** The first row names the series, and the first column the categories. */
export function chartOf(type: ChartData["type"], [[subject = "", ...names] = [], ...rows]: string[][]): ChartData {
  if (names.length === 0 || rows.length === 0)
    refuse("A chart needs a row of headings, a column of names and a column of numbers.");
  if (names.length > (type === "pie" ? 1 : MOST.series)) {
    refuse(`A ${type} chart shows at most ${type === "pie" ? 1 : MOST.series} series, and this has ${names.length}.`);
  }
  const most = type === "pie" ? MOST.slices : MOST.categories;
  if (rows.length > most) refuse(`A ${type} chart shows at most ${most} rows, and this has ${rows.length}.`);
  const long = rows.find((row) => row.slice(names.length + 1).some(Boolean));
  if (long)
    refuse(`The row "${long[0]}" has more values than there are headings. Put a number with a comma in quotes.`);

  const units = new Map<string, [string, string]>();
  const hasDecimalCommas = rows.some((row) => row.slice(1).some((cell) => DECIMAL_COMMA.test(cell)));
  const withPoint = (cell: string): string =>
    hasDecimalCommas ? cell.replace(/[.,]/g, (mark) => (mark === "," ? "." : ",")) : cell;
  const numberIn = (row: string[], column: number): number | null => {
    const cell = (row[column + 1] ?? "").normalize("NFKC");
    if (MISSING.test(cell)) return null;
    const [, sign = "", prefix = "", digits = "", suffix = ""] = withPoint(cell).match(NUMBER) ?? [];
    const value = Number.parseFloat(digits.replaceAll(",", "")) * (/[-−]/.test(sign) ? -1 : 1);
    if (!Number.isFinite(value))
      refuse(`"${cell}" in the row "${row[0]}" is not a number. Write all numbers like 1234.5, or all like 1234,5.`);
    if (type === "pie" && value < 0) refuse(`A pie cannot show the negative value in the row "${row[0]}".`);
    if (prefix || suffix) units.set(prefix + suffix, [prefix, suffix]);
    return value;
  };
  const series = names.map((name, column) => ({ name, values: rows.map((row) => numberIn(row, column)) }));
  if (units.size > 1) refuse(`One chart cannot mix the units ${[...units.keys()].join(" and ")}.`);
  const [[prefix, suffix] = ["", ""]] = units.values();
  return { type, subject, categories: rows.map(([name = ""]) => name), series, prefix, suffix };
}
