import type { List } from "mdast";
import { type Block, heading, paragraph, table, writeMarkdown } from "../../../projections/render/design/markdown.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { continued, linesOf, MARKER, type PdfLine, usualSize, wordsOn } from "./pdf-lines.ts";

/**
 * Headings are recognized by their size, paragraphs by the space between lines, and tables by the gaps within lines.
 */

type Passage = PdfLine & { text: string; rows: string[][] };

function passagesOf(lines: PdfLine[]): Passage[] {
  const passages: Passage[] = [];
  for (const line of lines) {
    const last = passages.at(-1);
    const text = wordsOn(line);
    const cells = line.cells.map((cell) => cell.trim());
    const isRow = cells.length > 1;
    const goesOn = last?.size === line.size && line.gap <= line.size * 1.6 && !MARKER.test(text);
    if (isRow && last?.cells.length === cells.length) last.rows.push(cells);
    else if (goesOn && !isRow && last.cells.length === 1) last.text = continued(last.text, text);
    else passages.push({ ...line, text, rows: [cells] });
  }
  return passages;
}

export async function readPdf(bytes: Uint8Array): Promise<string> {
  const lines = await linesOf(bytes);
  if (lines.length === 0)
    throw new Refused(invalid("The PDF holds no text, only pictures of it. Run it through OCR first."));
  const usual = usualSize(lines);
  const larger = [...new Set(lines.map(({ size }) => size))]
    .filter((size) => size > usual * 1.12)
    .sort((a, b) => b - a);
  const blocks: Block[] = [];
  /** The lists that the next item may go into, from the outermost. */
  let open: { list: List; left: number }[] = [];
  for (const { text, size, left, rows } of passagesOf(lines)) {
    const rank = larger.indexOf(size);
    const [marker, number] = text.match(MARKER) ?? [];
    const isHeading = rank >= 0 && text.length < 200 && (!marker || number);
    if (rows.length > 1 || isHeading || !marker) {
      const depth = rank === 0 ? 1 : rank === 1 ? 2 : 3;
      blocks.push(rows.length > 1 ? table(rows) : isHeading ? heading(depth, text) : paragraph(text));
      open = [];
      continue;
    }
    const ordered = number !== undefined;
    const outer = open.filter((level) => level.left < left - size / 2);
    const own = open[outer.length]?.list;
    const list: List =
      own?.ordered === ordered ? own : { type: "list", ordered, start: Number(number), spread: false, children: [] };
    if (list !== own) (outer.at(-1)?.list.children.at(-1)?.children ?? blocks).push(list);
    list.children.push({ type: "listItem", spread: false, children: [paragraph(text.slice(marker.length))] });
    open = [...outer, { list, left }];
  }
  return writeMarkdown(blocks);
}
