import { getDocumentProxy } from "unpdf";
import { Refused, tooLarge } from "../../../schema/refusal.ts";

/** A PDF has only placed glyphs. This gathers them into lines, in the order that they were drawn. */

const MOST_PAGES = 500;
/** A table's cell wraps over a few lines, where a page's column has many. */
const TALLEST_CELL = 6;

export const MARKER = /^(?:[•◦▪●‣\uf0a7\uf0b7]\s*|–(?!\d)\s*|(\d{1,3})[.)](?:\s+|$))/;

export interface PdfLine {
  /** The stretches of text between wide gaps. */
  cells: string[];
  left: number;
  /** Where its last cell begins. */
  tab: number;
  baseline: number;
  size: number;
  /** From the line above, or infinite at the top of a page. */
  gap: number;
}

interface Glyphs {
  str: string;
  x: number;
  y: number;
  width: number;
  height: number;
}

export const wordsOn = ({ cells }: PdfLine): string => cells.map((cell) => cell.trim()).join(" ");

/** Chinese has no spaces, and a word that was broken at its hyphen gains none. */
export const continued = (text: string, more: string): string =>
  text.trimEnd() + (/[\p{Script=Han}，。-]$/u.test(text.trimEnd()) ? "" : " ") + more.trimStart();

export function usualSize(lines: PdfLine[]): number {
  const amounts = new Map<number, number>();
  for (const line of lines) amounts.set(line.size, (amounts.get(line.size) ?? 0) + wordsOn(line).length);
  return [...amounts].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 0;
}

/** Along and across the text's own direction, since a landscape page is often stored on its side. */
function placeOf([a = 1, b = 0, , , x = 0, y = 0]: number[]): { x: number; y: number } {
  if (Math.abs(b) > Math.abs(a)) return b > 0 ? { x: y, y: -x } : { x: -y, y: x };
  return { x, y };
}

function gather(items: Glyphs[]): PdfLine[] {
  const lines: PdfLine[] = [];
  let above = Infinity;
  let right = 0;
  let isSpaced = false;
  for (const { str, x, y, width, height } of items) {
    if (!str.trim()) {
      isSpaced ||= str !== "";
      continue;
    }
    const last = lines.at(-1);
    const gap = Math.abs(above - y);
    const isLevel = (baseline: number, size: number): boolean => Math.abs(baseline - y) < Math.max(size, height) / 2;
    const row = lines.slice(-TALLEST_CELL).find((line) => isLevel(line.baseline, line.size) && x > line.tab);
    const extend = ({ cells }: PdfLine, text: string, apart: boolean): void => {
      cells.push(apart ? continued(cells.pop() ?? "", text) : `${cells.pop()}${text}`);
    };
    if (last && isLevel(above, last.size) && (x - right < 1.5 * height || !wordsOn(last).replace(MARKER, "")))
      extend(last, isSpaced || x - right > height ? ` ${str.trimStart()}` : str, false);
    else if (row) {
      // The text has gone back up to the next cell, so the lines in between were the last cell's.
      for (const wrapped of lines.splice(lines.indexOf(row) + 1)) extend(row, wordsOn(wrapped), true);
      row.cells.push(str);
      row.tab = x;
    } else if (last && last.cells.length > 1 && Math.abs(x - last.tab) < 1 && gap < height * 1.6)
      extend(last, str, true);
    else lines.push({ cells: [str], left: x, tab: x, baseline: y, size: Math.round(height), gap });
    above = y;
    right = x + width;
    isSpaced = false;
  }
  return lines;
}

/** The lines that open or close most pages, and differ only in a number that counts with the page. */
function runningLines(pages: PdfLine[][]): Set<PdfLine> {
  const edges = pages.flatMap((lines, page) =>
    lines
      .filter((_, index) => index === 0 || index === lines.length - 1)
      .map((line) => ({
        line,
        page,
        wording: wordsOn(line).replace(/[\d\s]+/g, ""),
        numbers: wordsOn(line).match(/\d+/g)?.map(Number) ?? [],
      })),
  );
  const running = edges.filter(({ page, wording, numbers }) => {
    const alike = edges.filter(
      (other) =>
        other.wording === wording &&
        numbers.every((number, at) => [0, other.page - page].includes(Number(other.numbers[at]) - number)),
    );
    return alike.length > Math.max(2, pages.length / 2);
  });
  return new Set(running.map(({ line }) => line));
}

export async function linesOf(bytes: Uint8Array): Promise<PdfLine[]> {
  const pdf = await getDocumentProxy(new Uint8Array(bytes));
  if (pdf.numPages > MOST_PAGES)
    throw new Refused(tooLarge(`A PDF is read up to ${MOST_PAGES} pages, and this has ${pdf.numPages}.`));
  const pages: PdfLine[][] = [];
  for (let number = 1; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    pages.push(gather(items.flatMap((item) => ("str" in item ? { ...item, ...placeOf(item.transform) } : []))));
  }
  const running = runningLines(pages);
  const usual = usualSize(pages.flat());
  return pages.flat().filter((line) => !running.has(line) || line.size > usual);
}
