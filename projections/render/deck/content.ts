import { visit } from "unist-util-visit";
import type { SlideLayout } from "../../../schema/theme.ts";
import { type NamedPicture, pictureNamed } from "../../canvas/parts.ts";
import type { Figure } from "../design/figure.ts";
import { loneImage } from "../design/images.ts";
import { type Block, NOTES, paragraph, splitComments } from "../design/markdown.ts";
import { formulaProblem } from "../design/math.ts";
import type { ShownPicture } from "../design/photos.ts";
import { paragraphsOf, wordOf } from "../design/prose.ts";
import type { Paragraph, TextRun } from "../design/shapes.ts";

/** A slide as it is written: Markdown, with the speaker's notes after "Notes:" or in a comment. */
export interface Slide {
  title: string;
  blocks: Block[];
  notes: string;
  /** Without it, the content decides. */
  layout?: SlideLayout;
  pictures: NamedPicture[];
}

const ASIDE = /^note[:：]./i;

/** Notes are plain text, so a link spells out its address. */
const spelled = (runs: TextRun[]): string =>
  runs
    .map((run) => ({ text: wordOf(run), link: run.link }))
    .map(({ text, link }, index) =>
      link && link !== runs[index + 1]?.link && !link.endsWith(text) ? `${text} (${link})` : text,
    )
    .join("");

function notesText(blocks: Block[]): string {
  const lead = (marker: Paragraph["marker"]): string =>
    marker === undefined ? "" : typeof marker === "number" ? `${marker}. ` : "- ";
  return paragraphsOf(blocks)
    .map(({ runs, marker }) => lead(marker) + spelled(runs))
    .join("\n");
}

/** Separates the speaker's notes from the slide. Pictures stay on the slide, as does a "Note:" that other blocks follow. */
export function splitNotes(written: Block[]): Pick<Slide, "blocks" | "notes"> {
  const { blocks: all, comments } = splitComments(written.filter(({ type }) => type !== "yaml"));
  const start = all.findIndex((block, index) => {
    const words = block.type === "paragraph" ? notesText([block]) : "";
    return NOTES.test(words) && (!ASIDE.test(words) || index === all.length - 1);
  });
  const isNote = (block: Block, index: number): boolean => start >= 0 && index >= start && !loneImage(block);
  const notes = [notesText(all.filter(isNote)), ...comments].flatMap((note) => note.trim().replace(NOTES, "") || []);
  return { blocks: all.filter((block, index) => !isNote(block, index)), notes: notes.join("\n") };
}

export function formulaProblems(blocks: Block[]): string[] {
  const problems: (string | undefined)[] = [];
  visit({ type: "root" as const, children: blocks }, (node) => {
    if (node.type === "math" || node.type === "inlineMath")
      problems.push(formulaProblem({ tex: node.value, display: node.type === "math" }));
  });
  return problems.filter((problem) => problem !== undefined);
}

export const isFigure = (block: Block): block is Figure => block.type === "table" || block.type === "code";

export interface Content {
  prose: Block[];
  figures: Figure[];
  photos: ShownPicture[];
  /** Pictures that the text names and the canvas lacks. */
  missing: string[];
}

export function contentOf({ blocks, pictures }: Slide): Content {
  const content: Content = { prose: [], figures: [], photos: [], missing: [] };
  for (const block of blocks) {
    const image = loneImage(block);
    const picture = image && pictureNamed(pictures, image.url);
    if (picture) content.photos.push({ picture, alt: image.alt || picture.title });
    else if (image) {
      content.missing.push(image.url);
      content.prose.push(paragraph(`[${image.alt || image.url}]`));
    } else if (isFigure(block)) content.figures.push(block);
    else content.prose.push(block);
  }
  return content;
}
