import Papa from "papaparse";
import { invalid, Refused } from "../../../schema/refusal.ts";

export interface Rows {
  rows: string[][];
  /** What separated the values, if they came from text. */
  delimiter?: string;
}

const DELIMITERS = ["\t", ";", "|", ","];

/** The separator that gives the most rows one length. A comma comes last, since it may be a decimal mark. */
function delimiterOf(text: string): string {
  const scores = DELIMITERS.map((delimiter) => {
    const { data } = Papa.parse<string[]>(text, { delimiter, preview: 30, skipEmptyLines: "greedy" });
    const widths = data.map(({ length }) => length).filter((width) => width > 1);
    return Math.max(0, ...widths.map((width) => widths.filter((other) => other === width).length));
  });
  return DELIMITERS[scores.indexOf(Math.max(...scores))] ?? ",";
}

/** Rows of comma, semicolon, tab or bar separated values, without the empty ones. */
export function readRows(text: string): Rows {
  const [heading = "", declared] = text.match(/^\uFEFF?(?:sep=(.)\r?\n)?/) ?? [];
  const body = text.slice(heading.length).replace(/\r\n?/g, "\n");
  const delimiter = declared ?? delimiterOf(body);
  const { data, errors } = Papa.parse<string[]>(body, { delimiter, skipEmptyLines: "greedy" });
  const broken = errors.find(({ type }) => type === "Quotes");
  if (broken) throw new Refused(invalid(`Row ${(broken.row ?? 0) + 1} has a quotation mark that is not closed.`));
  return { rows: data.map((row) => row.map((cell) => cell.trim())), delimiter };
}

/** Lines above the headings that fill only one cell are a title, as spreadsheets often have. */
export function splitTitles(rows: string[][]): { titles: string[]; body: string[][] } {
  // The headings of two columns fill only one cell too, if the corner is empty.
  const isHeadings = (row: string[]): boolean => row.filter(Boolean).length > 1 || (row.length === 2 && !row[0]);
  const start = Math.max(0, rows.findIndex(isHeadings));
  return { titles: rows.slice(0, start).map((row) => row.join("")), body: rows.slice(start) };
}
