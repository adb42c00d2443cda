import { toHtml } from "hast-util-to-html";
import { h } from "hastscript";
import type { Heading } from "mdast";
import { toString as textOf } from "mdast-util-to-string";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { NamedPicture } from "../../canvas/parts.ts";
import { liftImages } from "../design/images.ts";
import { type Block, frontMatter, NOTES, paragraph, parseMarkdown } from "../design/markdown.ts";
import { paragraphsOf, runsOf, wordsOf } from "../design/prose.ts";
import { type Slide, splitNotes } from "./content.ts";
import { isDesigned } from "./deck.ts";
import { designIn, headingOf, takeFences } from "./fences.ts";
import { assertFewSlides } from "./members.ts";

const LONGEST_OUTLINE = 150_000;

/** A designed slide has its `html`, and no blocks. */
export type OutlineSlide = Slide & { html?: string };

export interface Outline {
  title: string;
  /** The `style` of its front matter. */
  brief?: string;
  footer?: string;
  css?: string;
  slides: OutlineSlide[];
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

/** Notes under a fence are its slide's. Anything else there is a Markdown slide of its own. */
function designed({ title, blocks, notes, pictures }: Slide, written: string): OutlineSlide[] {
  const rest = blocks.length > 0 ? [{ title: "", blocks, notes, pictures }] : [];
  const aside = notes && rest.length === 0 ? `\n${toHtml(h("aside.notes", notes))}` : "";
  const html = `${isDesigned({ text: written }) ? "" : "<body>\n"}${written}${aside}`;
  return [{ title: title || headingOf(html), blocks: [], notes: "", pictures, html }, ...rest];
}

/**
 * Headings of the first two levels, rules and `slide` fences begin slides. A heading directly above a fence names its
 * slide. The first heading, if it outranks the next, is the cover.
 */
export function readOutline(text: string, name: string, pictures: NamedPicture[]): Outline {
  const fenced = takeFences(text);
  const { length } = fenced.markdown;
  if (length > LONGEST_OUTLINE)
    throw new Refused(tooLarge(`An outline is at most ${LONGEST_OUTLINE} characters, and this has ${length}.`));
  const parsed = parseMarkdown(fenced.markdown);
  const front = frontMatter(parsed);
  const blocks = withHeadings(parsed.filter(({ type }) => type !== "yaml"));
  if (paragraphsOf(blocks).length === 0 && fenced.designs.length === 0)
    throw new Refused(invalid('The outline is empty. Write "# Title", then "## " before each slide.'));

  const [first, ...others] = blocks.filter((block) => block.type === "heading");
  const lead = blocks.find(({ type }) => type !== "html");
  const leads = first && first === lead;
  const opening = blocks.slice(0, others[0] && blocks.indexOf(others[0]));
  const isOneOfMany = others[0]?.depth === 1 && opening.some(({ type }) => type === "list");
  const isCover =
    leads &&
    (front.title
      ? titleOf(first) === front.title
      : (first.depth === 1 && !isOneOfMany) || others.every(({ depth }) => depth > first.depth));
  const level = Math.max(2, Math.min(...(isCover || !first ? others : [first, ...others]).map(({ depth }) => depth)));
  const title =
    (isCover && titleOf(first)) ||
    front.title ||
    headingOf(designIn(lead, fenced) ?? "") ||
    name.replace(/\.(md|markdown|txt|docx|pdf)$/i, "") ||
    "Untitled";
  const byline = [front.subtitle, [front.author, front.date].filter(Boolean).join(" · ")].flatMap((line) =>
    line ? paragraph(line) : [],
  );

  const cover: { title: string; blocks: Block[]; html?: string } = { title, blocks: [] };
  const parts = [cover];
  for (const block of blocks) {
    const last = parts.at(-1) ?? cover;
    if (isCover && block === first) continue;
    const html = designIn(block, fenced);
    const isBare = last.blocks.length === 0 && last.html === undefined;
    if (html !== undefined && isBare) last.html = html;
    else if (html !== undefined) parts.push({ title: "", blocks: [], html });
    else if (block.type === "thematicBreak") parts.push({ title: "", blocks: [] });
    else if (block.type === "heading" && (block.depth <= level || last.html !== undefined || (!last.title && isBare)))
      parts.push({ title: titleOf(block), blocks: [] });
    else last.blocks.push(block);
  }
  const [subtitle] = cover.blocks;
  const hasSubtitle = !front.subtitle && subtitle?.type === "paragraph" && /^.{1,100}$/.test(textOf(subtitle));
  if (cover.html === undefined) cover.blocks.splice(hasSubtitle && !NOTES.test(textOf(subtitle)) ? 1 : 0, 0, ...byline);
  const slides = parts
    .filter((part) => part.title || part.blocks.length > 0 || part.html !== undefined)
    .flatMap((part): OutlineSlide[] => {
      const slide = { title: part.title, ...splitNotes(liftImages(part.blocks)), pictures };
      if (part.html !== undefined) return designed(slide, part.html);
      return [part === cover ? { ...slide, layout: "title" } : slide];
    });
  assertFewSlides(slides.length);
  return { title, brief: front.style, footer: front.footer, css: fenced.css || undefined, slides };
}
