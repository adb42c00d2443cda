import type { List } from "mdast";
import { type Block, heading, paragraph } from "../../../projections/render/design/markdown.ts";
import type { Join } from "./pdf-joining.ts";
import { MARKER, type PdfLine } from "./pdf-spans.ts";

/** Headings are recognized by their size, paragraphs by the space between lines, and lists by their markers. */

export interface Typography {
  /** The sizes of headings, from the largest. */
  headingSizes: number[];
  /** The usual distance between a paragraph's lines, in ems. */
  leading: number;
  join: Join;
}

const isForm = ({ spans }: PdfLine): boolean => spans.some(({ isEntry }) => isEntry);
/** The labels of items that Markdown has no list for. */
const LABEL = /^(?:[☐☑☒]|\(?(?:[a-z]|[ivx]{2,4})[.)] |\(\d+\) |\d+(?:\.\d+)+\.? \p{Lu})/u;

function continues(above: PdfLine, line: PdfLine, { leading }: Typography): boolean {
  if (
    Math.round(above.size) !== Math.round(line.size) ||
    MARKER.test(line.text) ||
    LABEL.test(line.text) ||
    isForm(above) ||
    isForm(line)
  )
    return false;
  const step = (line.y - above.y) / line.size;
  const endsSentence = /[.!?:。]["”)]?$/.test(above.text);
  // A sentence may go on at the top of the next column or page.
  if (step <= 0) return !endsSentence && /^\p{Ll}/u.test(line.text);
  const isIndented = endsSentence && line.left > above.left + line.size * 0.8 && !MARKER.test(above.text);
  return step <= Math.max(1.6, leading * 1.1) && !isIndented;
}

export function proseBlocks(lines: PdfLine[], typography: Typography): Block[] {
  const passages: PdfLine[] = [];
  for (const [index, line] of lines.entries()) {
    const [passage, above] = [passages.at(-1), lines[index - 1]];
    if (passage && above && continues(above, line, typography)) passage.text = typography.join(passage.text, line.text);
    else passages.push({ ...line });
  }
  const blocks: Block[] = [];
  /** The lists that the next item may go into, from the outermost. */
  let open: { list: List; left: number }[] = [];
  for (const { text, size, left } of passages) {
    const rank = typography.headingSizes.indexOf(Math.round(size));
    const [marker, number] = text.match(MARKER) ?? [];
    const isHeading = rank >= 0 && text.length < 200 && (!marker || number);
    if (isHeading || !marker) {
      blocks.push(isHeading ? heading(rank === 0 ? 1 : rank === 1 ? 2 : 3, text) : paragraph(text));
      open = [];
      continue;
    }
    const ordered = number !== undefined;
    const outer = open.filter((level) => level.left < left - size / 2);
    const own = open[outer.length]?.list;
    // Markdown would renumber an item that does not follow on.
    const followsOn =
      own?.ordered === ordered && (!ordered || Number(own.start) + own.children.length === Number(number));
    const list: List = followsOn ? own : { type: "list", ordered, start: Number(number), spread: false, children: [] };
    if (list !== own) (outer.at(-1)?.list.children.at(-1)?.children ?? blocks).push(list);
    list.children.push({ type: "listItem", spread: false, children: [paragraph(text.slice(marker.length))] });
    open = [...outer, { list, left }];
  }
  return blocks;
}
