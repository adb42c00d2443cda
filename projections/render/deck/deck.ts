import { toString as textOf } from "mdast-util-to-string";
import type { Node } from "../../../schema/node.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { SlideLayout, type Style } from "../../../schema/theme.ts";
import type { Canvas } from "../../canvas/canvas.ts";
import { type NamedPicture, pictureNamed, picturesFor, styleHolder, styleIn } from "../../canvas/parts.ts";
import { liftImages, loneImage } from "../design/images.ts";
import { type Block, paragraph, parseMarkdown, writeMarkdown } from "../design/markdown.ts";
import { type Theme, themeOf } from "../design/theme.ts";
import { type Slide, splitNotes } from "./content.ts";
import { type LaidSlide, laySlide } from "./layout.ts";
import { deckHolding, slidesIn } from "./members.ts";
import { assertFewSlides } from "./outline.ts";
import { repairSlide } from "./repair.ts";

/** What a slide node says, as plain data that can cross to another process. */
export interface SlideSource {
  title: string;
  text: string;
  layout?: SlideLayout;
  pictures: NamedPicture[];
}

export interface DeckSource {
  title: string;
  style: Style;
  slides: SlideSource[];
}

export const slideSource = (canvas: Canvas, { id, title, text, params }: Node): SlideSource => ({
  title,
  text,
  layout: SlideLayout.safeParse(params?.layout).data,
  pictures: picturesFor(canvas, id),
});

/** The deck that a node stands for: a deck's slides, or one slide in its deck's style. */
export function deckSource(canvas: Canvas, node: Node): DeckSource {
  if (node.kind !== "deck" && node.kind !== "slide") {
    throw new Refused(
      invalid(
        `"${node.title || node.id}" is a ${node.kind} node, and not a deck or a slide. The template outline-to-deck makes a deck of an outline.`,
      ),
    );
  }
  const deck = node.kind === "deck" ? node : (deckHolding(canvas, node.id) ?? node);
  const slides = node.kind === "deck" ? slidesIn(canvas, node.id).map((part) => part.node) : [node];
  return {
    title: deck.title,
    style: styleIn(styleHolder(canvas, deck)),
    slides: slides.map((slide) => slideSource(canvas, slide)),
  };
}

export const imageBlock = ({ names: [url = ""], title }: NamedPicture): Block => ({
  type: "paragraph",
  children: [{ type: "image", url, alt: title }],
});

/** A slide whose text begins with its title. Under a first-level heading, a few lines make a cover. */
function titled(title: string, all: Block[]): Pick<Slide, "title" | "blocks"> & { isCover?: boolean } {
  const [first, ...blocks] = all;
  if (first?.type !== "heading" || first.depth > 2 || (title && title !== textOf(first) && first.depth > 1))
    return { title, blocks: all };
  const isCover =
    first.depth === 1 &&
    blocks.length <= 2 &&
    blocks.every(({ type }) => type === "paragraph") &&
    textOf(blocks).length < 160;
  return { title: textOf(first), blocks, isCover };
}

/** A linked picture that the text does not place comes last. */
export function readSlide({ text, ...slide }: SlideSource): Slide {
  const { notes, blocks: written } = splitNotes(liftImages(parseMarkdown(text)));
  const { title, blocks, isCover } = titled(slide.title, written);
  const placed = blocks.map((block) => pictureNamed(slide.pictures, loneImage(block)?.url ?? ""));
  const unplaced = slide.pictures.filter((picture) => !placed.includes(picture)).map(imageBlock);
  return {
    ...slide,
    title,
    layout: slide.layout ?? (isCover ? "title" : undefined),
    blocks: [...blocks, ...unplaced],
    notes,
  };
}

export function writeSlide({ title, blocks, notes, layout, pictures }: Slide): SlideSource {
  const noteBlocks = notes ? `Notes: ${notes}`.split("\n").map(paragraph) : [];
  const shown = blocks.flatMap((block) => pictureNamed(pictures, loneImage(block)?.url ?? "") ?? []);
  return { title, text: writeMarkdown([...blocks, ...noteBlocks]), layout, pictures: [...new Set(shown)] };
}

export interface LaidDeck {
  title: string;
  theme: Theme;
  slides: LaidSlide[];
}

/** A slide that overflows continues on the next, so no text is lost from a file. */
export function layDeck({ title, style, slides }: DeckSource): LaidDeck {
  if (slides.length === 0) throw new Refused(invalid(`The deck "${title}" has no slides. Link slide nodes to it.`));
  assertFewSlides(slides.length);
  const theme = themeOf(style);
  const repaired = slides.flatMap((slide) => repairSlide(readSlide(slide), theme));
  return { title, theme, slides: repaired.map((slide) => laySlide(slide, theme)) };
}
