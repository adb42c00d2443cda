import type { Heading } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { NamedPicture } from "../../canvas/parts.ts";
import { liftImages } from "../design/images.ts";
import { type Block, frontMatter, NOTES, paragraph, parseMarkdown } from "../design/markdown.ts";
import { paragraphsOf, runsOf, wordsOf } from "../design/prose.ts";
import { type Slide, splitNotes } from "./content.ts";

export const MOST_SLIDES = 300;
const LONGEST_OUTLINE = 150_000;

export interface Outline {
  title: string;
  /** The `style` of its front matter. */
  brief?: string;
  slides: Slide[];
}

const titleOf = ({ children }: Heading): string => wordsOf(runsOf(children)).trim();

/** An outline that is one nested list has its outermost items for headings. */
function withHeadings(blocks: Block[]): Block[] {
  if (blocks.slice(1).some(({ type }) => type === "heading" || type === "thematicBreak")) return blocks;
  return blocks.flatMap((block) => {
    if (block.type !== "list" || !block.children.some((item) => item.children.length > 1)) return [block];
    return block.children.flatMap(({ children: [first, ...rest] }): Block[] =>
      first?.type === "paragraph"
        ? [{ type: "heading", depth: 2, children: first.children }, ...rest]
        : first
          ? [first, ...rest]
          : [],
    );
  });
}

/** Headings of the first two levels and rules begin slides. The first heading, if it outranks the next, is the cover. */
export function readOutline(text: string, name: string, pictures: NamedPicture[]): Outline {
  if (text.length > LONGEST_OUTLINE)
    throw new Refused(tooLarge(`An outline is at most ${LONGEST_OUTLINE} characters, and this has ${text.length}.`));
  const parsed = parseMarkdown(text);
  const front = frontMatter(parsed);
  const blocks = withHeadings(parsed.filter(({ type }) => type !== "yaml"));
  if (paragraphsOf(blocks).length === 0)
    throw new Refused(invalid('The outline is empty. Write "# Title", then "## " before each slide.'));

  const [first, ...others] = blocks.filter((block) => block.type === "heading");
  const leads = first && first === blocks.find(({ type }) => type !== "html");
  const opening = blocks.slice(0, others[0] && blocks.indexOf(others[0]));
  const isOneOfMany = others[0]?.depth === 1 && opening.some(({ type }) => type === "list");
  const isCover =
    leads &&
    (front.title
      ? titleOf(first) === front.title
      : (first.depth === 1 && !isOneOfMany) || others.every(({ depth }) => depth > first.depth));
  const level = Math.max(2, Math.min(...(isCover || !first ? others : [first, ...others]).map(({ depth }) => depth)));
  const title =
    (isCover && titleOf(first)) || front.title || name.replace(/\.(md|markdown|txt|docx|pdf)$/i, "") || "Untitled";
  const byline = [front.subtitle, [front.author, front.date].filter(Boolean).join(" · ")].flatMap((line) =>
    line ? paragraph(line) : [],
  );

  const cover: { title: string; blocks: Block[] } = { title, blocks: [] };
  const parts = [cover];
  for (const block of blocks) {
    const last = parts.at(-1) ?? cover;
    if (isCover && block === first) continue;
    if (block.type === "thematicBreak") parts.push({ title: "", blocks: [] });
    else if (block.type === "heading" && (block.depth <= level || (!last.title && last.blocks.length === 0)))
      parts.push({ title: titleOf(block), blocks: [] });
    else last.blocks.push(block);
  }
  const [subtitle] = cover.blocks;
  const hasSubtitle = !front.subtitle && subtitle?.type === "paragraph" && /^.{1,100}$/.test(textOf(subtitle));
  cover.blocks.splice(hasSubtitle && !NOTES.test(textOf(subtitle)) ? 1 : 0, 0, ...byline);
  const slides = parts
    .filter((part) => part.title || part.blocks.length > 0)
    .map(
      (part): Slide => ({
        title: part.title,
        ...splitNotes(liftImages(part.blocks)),
        pictures,
        ...(part === cover && { layout: "title" }),
      }),
    );
  assertFewSlides(slides.length);
  return { title, brief: front.style, slides };
}

export function assertFewSlides(count: number): void {
  if (count > MOST_SLIDES)
    throw new Refused(tooLarge(`A deck has at most ${MOST_SLIDES} slides, and this would have ${count}.`));
}
