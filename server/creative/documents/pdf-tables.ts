import { median, type PdfLine, type PdfSpan } from "./pdf-spans.ts";

/** Finds tables by the gaps that run down through their lines. A cell's column comes from its place, never its count. */

export interface PdfColumn {
  left: number;
  right: number;
}

export interface PdfTable {
  lines: PdfLine[];
  columns: PdfColumn[];
  /** The lines of each cell of each row. There are none if the columns are uncertain. */
  rows?: string[][][];
}

export const overlaps = (a: PdfColumn, b: PdfColumn): boolean => a.left < b.right && b.left < a.right;
const isNumber = ({ text }: PdfSpan): boolean => /\d/.test(text) && !/\p{L}{2}/u.test(text);

/** The fullest lines set the columns, so that a heading over several of them does not make them one. */
function columnsOf(lines: PdfLine[]): PdfColumn[] {
  const columns: (PdfColumn & { spans: PdfSpan[] })[] = [];
  for (const line of lines.toSorted((a, b) => b.spans.length - a.spans.length))
    for (const span of line.spans) {
      const [column, other] = columns.filter((each) => overlaps(each, span));
      if (!column) columns.push({ left: span.left, right: span.right, spans: [span] });
      else if (!other) {
        [column.left, column.right] = [Math.min(column.left, span.left), Math.max(column.right, span.right)];
        column.spans.push(span);
      }
    }
  columns.sort((a, b) => a.left - b.left);
  // A heading that is set left may stand clear of its numbers, which are set right.
  const isHeading = (span: PdfSpan): boolean => lines[0]?.spans.includes(span) ?? false;
  return columns.filter((column, index) => {
    const next = columns[index + 1];
    if (!next || !column.spans.every(isHeading) || next.spans.some(isHeading)) return true;
    next.left = column.left;
    return false;
  });
}

/** Cells that are drawn one at a time show where a row ends: the drawing goes back to an earlier column, or further down. */
function rowsOf(lines: PdfLine[], columns: PdfColumn[]): string[][][] {
  const cells = lines.flatMap(({ spans, y }) =>
    spans.map((span) => ({ ...span, y, column: columns.findIndex((column) => overlaps(column, span)) })),
  );
  const drawn = cells.toSorted((a, b) => a.order - b.order);
  const returns = drawn.flatMap((cell, index) => (cell.column < (drawn[index - 1]?.column ?? 0) ? index : []));
  const isByCell = returns.every((index) => drawn.slice(0, index).every(({ y }) => y < (drawn[index]?.y ?? 0)));
  const order = isByCell && returns.length > 0 ? drawn : cells;
  const bottomBefore = (index: number): number =>
    Math.max(...order.slice(Math.max(0, index - 40), index).map(({ y }) => y));
  const pitch = median(returns.map((index) => (order[index]?.y ?? 0) - bottomBefore(index))) ?? 0;
  const rows: string[][][] = [];
  for (const [index, cell] of order.entries()) {
    const [last, next] = [
      order[index - 1],
      order.slice(index, index + 40).find(({ column }) => column !== cell.column),
    ];
    const step = cell.y - (last?.y ?? 0);
    const climbsBack = next && next.column > cell.column && next.y < cell.y;
    const isLastColumn = cell.column === columns.length - 1;
    const isClose = step < pitch * 0.92 || (isLastColumn && step < cell.size * 1.45);
    const wraps = last?.column === cell.column && (climbsBack || (isClose && !(isNumber(cell) && isNumber(last))));
    const movesRight = last && cell.column > last.column && cell.y < bottomBefore(index) + cell.size * 0.9;
    if (!wraps && !movesRight) rows.push(columns.map(() => []));
    rows.at(-1)?.[cell.column]?.push(cell.text);
  }
  return rows;
}

function tableOf(lines: PdfLine[]): PdfTable | undefined {
  const gaps = lines.flatMap(({ spans }) =>
    spans.slice(1).map(({ left, size }, at) => (left - (spans[at]?.right ?? 0)) / size),
  );
  if (lines.filter(({ spans }) => spans.length > 1).length < 2) return undefined;
  const columns = columnsOf(lines);
  const places = lines.map(({ spans }) =>
    spans.map((span) => columns.flatMap((column, index) => (overlaps(column, span) ? index : []))),
  );
  const isCertain = places.every((line, index) => {
    const isHeading = index === 0 || line.length === 1;
    return (
      new Set(line.map(([first]) => first)).size === line.length &&
      line.every(({ length }) => length === 1 || (isHeading && length > 1))
    );
  });
  // The parts of a displayed formula line up by chance.
  const isFormula = lines.some(({ text }) => /[√∑∫∏]/.test(text));
  if (isCertain && !isFormula) return { lines, columns, rows: rowsOf(lines, columns) };
  // The spaces of justified prose can be as wide as a narrow gap between cells.
  const isProse = (median(gaps) ?? 0) < 2 && !lines.some(({ spans }) => spans.some(isNumber));
  return isProse ? undefined : { lines, columns };
}

/** Whether a line of one span is part of a cell, or a row with one cell. */
function belongs(line: PdfLine, table: PdfLine[], neighbour: PdfLine | undefined, reach: number): boolean {
  if (!neighbour || Math.abs(line.y - neighbour.y) > line.size * reach || line.size > neighbour.size * 1.12)
    return false;
  return columnsOf(table.slice(-12)).filter((column) => overlaps(column, line)).length <= 1;
}

/** A region's lines, with those of each table gathered. */
export function gatherTables(lines: PdfLine[]): (PdfLine | PdfTable)[] {
  const parts: (PdfLine | PdfTable)[] = [];
  let open: PdfLine[] = [];
  const close = (): void => {
    parts.push(...[tableOf(open) ?? open].flat());
    open = [];
  };
  for (const [index, line] of lines.entries()) {
    const last = open.at(-1);
    if (line.spans.length > 1) {
      if (last && line.y - last.y > line.size * 4) close();
      open.push(line);
      continue;
    }
    const isBetweenRows =
      (lines[index + 1]?.spans.length ?? 0) > 1 && (lines[index + 1]?.y ?? 0) - line.y < line.size * 2.2;
    if (belongs(line, open, last, isBetweenRows ? 2.2 : 1.45) || (last && isDrawnWithin(line, open))) open.push(line);
    else {
      close();
      const next = lines.slice(index + 1, index + 6).find(({ spans }) => spans.length > 1);
      if (next && isDrawnWithin(line, [next])) open.push(line);
      else parts.push(line);
    }
  }
  close();
  return parts;
}

/** A line that was drawn amid a row's cells is part of one, as when cells are centred in a tall row. */
function isDrawnWithin({ order }: PdfLine, table: PdfLine[]): boolean {
  const orders = table.slice(-12).flatMap(({ spans }) => spans.map((span) => span.order));
  return order > Math.min(...orders) && order < Math.max(...orders) && table.some(({ spans }) => spans.length > 1);
}

/** The lines in a fixed-width font, with each span about where it stood. */
export function layoutOf({ lines }: PdfTable): string {
  const spans = lines.flatMap((line) => line.spans);
  const margin = Math.min(...spans.map(({ left }) => left));
  const widths = spans.map(({ left, right, text }) => (right - left) / text.length);
  const pitch = Math.max(2, (median(widths) ?? 5) * 0.85);
  const placed = (row: string, { left, text }: PdfSpan): string =>
    (row && `${row}  `).padEnd(Math.min(400, Math.round((left - margin) / pitch))) + text;
  return lines.map((line) => line.spans.reduce(placed, "")).join("\n");
}
