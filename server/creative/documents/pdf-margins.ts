import type { PdfLine } from "./pdf-spans.ts";

const MARGIN = 0.1;
const PAGE_NUMBER = /^(?:page|p\.|seite|página|第)?[\s–—-]*\d+(?:\s*(?:of|von|de|sur|\/)\s*\d+)?[\s–—页-]*$/i;

export const isPageNumber = ({ text }: PdfLine): boolean => PAGE_NUMBER.test(text);

/**
 * Running headers, footers and page numbers. Each stands apart from the body, in the margin, at the same height on most
 * pages, and differs only in a number that counts with the page. Only a bare page number may be outside the margin.
 */
export function runningLines(pages: { height: number; lines: PdfLine[] }[], usualSize: number): Set<PdfLine> {
  const edges = pages.flatMap(({ height, lines }, page) =>
    [lines.slice(0, 2), lines.slice(-2).reverse()].flatMap(([line, inner]) => {
      if (!line || !inner || Math.abs(line.y - inner.y) < line.size * 2 || Math.round(line.size) > usualSize) return [];
      const margin = Math.min(line.y, height - line.y) / height;
      if (margin > (isPageNumber(line) ? 2 * MARGIN : MARGIN)) return [];
      return {
        line,
        page,
        wording: line.text.replace(/[\d\s]+/g, ""),
        numbers: line.text.match(/\d+/g)?.map(Number) ?? [],
      };
    }),
  );
  const running = edges.filter(({ line, page, wording, numbers }) => {
    const alike = edges.filter((other) => {
      const steps = numbers.map((number, at) => Number(other.numbers[at]) - number);
      const counts = other.page === page || steps.some(Boolean);
      return (
        other.wording === wording &&
        Math.abs(other.line.y - line.y) < 2 &&
        steps.every((step) => step === 0 || step === other.page - page) &&
        (counts || !isPageNumber(line))
      );
    });
    return alike.length > Math.max(isPageNumber(line) ? 1 : 2, pages.length / 2);
  });
  return new Set(running.map(({ line }) => line));
}
