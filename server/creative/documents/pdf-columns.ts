import { isRightToLeft, linesOf, MARKER, type PdfLine, type PdfSpan } from "./pdf-spans.ts";

/**
 * Puts a page in reading order. A gutter is a strip that no text crosses for some lines. It parts two columns if the
 * text beside it flows from line to line, or if each side was drawn whole. Otherwise it is a table's.
 */

const MOST_GUTTERS = 12;
const isWordy = ({ text }: PdfSpan): boolean =>
  text.split(" ").filter((word) => /\p{L}/u.test(word)).length >= 4 || /[\u3000-\u9fff]{10}/.test(text);
const shareOf = <Item>(items: Item[], holds: (item: Item) => boolean): number =>
  items.filter(holds).length / items.length;

/** Full lines of words, whose sentences run on. */
function flows(spans: PdfSpan[]): boolean {
  const widest = Math.max(...spans.map(({ left, right }) => right - left));
  const isFull = (span: PdfSpan): boolean => isWordy(span) && span.right - span.left > widest * 0.7;
  const runsOn = (span: PdfSpan, index: number): boolean =>
    /^[\p{Ll}\p{Lo}]/u.test(span.text) && !/[.!?。]$/.test(spans[index - 1]?.text ?? ".");
  return spans.length >= 3 && shareOf(spans, isFull) >= 0.5 && spans.filter(runsOn).length >= spans.length * 0.3;
}

function partsColumns(lines: PdfLine[], x: number): boolean {
  const left = lines.flatMap(({ spans }) => spans.findLast((span) => span.left < x) ?? []);
  const right = lines.flatMap(({ spans }) => spans.find((span) => span.left >= x) ?? []);
  if (left.length < 2 || right.length < 2) return false;
  const drawn = [...left, ...right].sort((a, b) => a.order - b.order).map((span) => span.left < x);
  const crossings = drawn.filter((isLeft, index) => index > 0 && isLeft !== drawn[index - 1]).length;
  const level = lines.filter(
    ({ spans }) => spans.some((span) => span.left < x) && spans.some((span) => span.left >= x),
  );
  const isText = (side: PdfSpan[]): boolean => shareOf(side, (span) => isWordy(span) || MARKER.test(span.text)) >= 0.5;
  if (level.length === 0 && (left.at(-1)?.y ?? 0) < (right[0]?.y ?? 0)) return false;
  if (crossings <= (lines.length > 20 ? 3 : 1)) {
    const isAligned = level.length >= 0.8 * Math.max(left.length, right.length);
    return isAligned ? isText(left) && isText(right) : isText(left) || isText(right);
  }
  // A table's cells are drawn one at a time, so only text that was drawn straight across can still be columns.
  return crossings >= 1.7 * level.length - 1 && level.length >= 0.7 * lines.length && flows(left) && flows(right);
}

/** The stretches of lines that leave `x` clear. */
function clearOf(lines: PdfLine[], x: number): PdfLine[][] {
  const stretches: PdfLine[][] = [[]];
  for (const line of lines) {
    if (line.spans.some(({ left, right }) => left < x && right > x)) stretches.push([]);
    else stretches.at(-1)?.push(line);
  }
  return stretches;
}

/** Leaves out the lines that are drawn after both columns, such as a heading under them. */
function withoutTail(stretch: PdfLine[], x: number): PdfLine[] {
  const last = Math.max(
    ...stretch.flatMap(({ spans }) => spans.flatMap(({ left, order }) => (left >= x ? order : []))),
  );
  const end = stretch.findLastIndex(({ spans }) => spans.some(({ left, order }) => left >= x || order < last));
  const tail = stretch.findIndex(
    (line, index) => index > end && line.y - (stretch[index - 1]?.y ?? 0) > line.size * 1.7,
  );
  return tail < 0 ? stretch : stretch.slice(0, tail);
}

/** The page's regions in order, each of one column. */
export function regionsOf(lines: PdfLine[]): PdfLine[][] {
  const starts = new Map<number, number>();
  for (const { left } of lines.flatMap(({ spans }) => spans))
    starts.set(Math.floor(left) - 2, (starts.get(Math.floor(left) - 2) ?? 0) + 1);
  const [best] = [...starts]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_GUTTERS)
    .flatMap(([x]) => clearOf(lines, x).map((stretch) => ({ x, stretch: withoutTail(stretch, x) })))
    .filter(({ x, stretch }) => partsColumns(stretch, x))
    .sort((a, b) => b.stretch.length - a.stretch.length || a.x - b.x);
  if (!best) return lines.length > 0 ? [lines] : [];
  const start = lines.findIndex((line) => best.stretch.includes(line));
  const spans = best.stretch.flatMap((line) => line.spans);
  const sides = [true, false].map((isLeft) => linesOf(spans.filter(({ left }) => left < best.x === isLeft)));
  if (isRightToLeft(spans.map(({ text }) => text).join(""))) sides.reverse();
  return [lines.slice(0, start), ...sides, lines.slice(start + best.stretch.length)].flatMap(regionsOf);
}
