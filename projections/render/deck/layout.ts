import { Refused } from "../../../schema/refusal.ts";
import type { SlideLayout } from "../../../schema/theme.ts";
import { kindOf } from "../design/figure.ts";
import { paragraphsOf, runsOf, titleRuns, wordsOf } from "../design/prose.ts";
import { type Drawing, label, type Panel, type Shape } from "../design/shapes.ts";
import type { Theme } from "../design/theme.ts";
import { fit, oneLine } from "../design/typeset.ts";
import {
  drawBullets,
  drawColumns,
  drawQuote,
  drawStatement,
  drawWithFigure,
  drawWithPhotos,
  halves,
  headedColumns,
} from "./body.ts";
import { type Content, contentOf, formulaProblems, type Slide } from "./content.ts";
import { BODY, COVER_ART, decorOf, FOOTER, MASTERS, type Master, NUMBER } from "./masters.ts";

export interface LaidSlide extends Drawing {
  layout: SlideLayout;
  master: Master;
  notes: string;
  titleFits: boolean;
  /** What is wrong, in words for its author. */
  problems: string[];
}

type Body = Drawing & { layout: SlideLayout; problem?: string };

/** The most characters in a sentence that is set large. */
const STATEMENT = 70;

function layProse({ prose }: Content, asked: SlideLayout | undefined, theme: Theme): Body {
  const paragraphs = paragraphsOf(prose);
  if (
    asked === "quote" ||
    (!asked && prose[0]?.type === "blockquote" && prose.length <= 2 && prose[1]?.type !== "list")
  ) {
    return { layout: "quote", ...drawQuote(prose, theme) };
  }
  const [only] = prose;
  if (!asked && prose.length === 1 && only?.type === "paragraph" && wordsOf(runsOf(only.children)).length <= STATEMENT)
    return { layout: "bullets", ...drawStatement(paragraphs, theme) };
  const headed = headedColumns(paragraphs);
  const isLongList =
    paragraphs.length > 8 && paragraphs.every(({ runs, marker }) => marker && wordsOf(runs).length < 36);
  if (asked === "columns" || (!asked && (headed || isLongList))) {
    return { layout: "columns", ...drawColumns(headed ?? halves(paragraphs), theme) };
  }
  return { layout: "bullets", ...drawBullets(paragraphs, theme) };
}

function layBody(content: Content, asked: SlideLayout | undefined, theme: Theme): Body {
  const { figures, photos, prose } = content;
  const [figure] = figures;
  if (!figure && photos.length === 0) return layProse(content, asked, theme);
  const paragraphs = paragraphsOf(prose);
  if (!figure) return { layout: "image", ...drawWithPhotos(paragraphs, photos, theme) };
  const count = figures.length + Math.min(photos.length, 1);
  const crowded = (drawing: Drawing): Drawing =>
    count > 1 ? { ...drawing, load: Math.max(drawing.load, count) } : drawing;
  const kind = asked === "chart" && figure.type === "table" ? "chart" : kindOf(figure);
  try {
    return { layout: kind, ...crowded(drawWithFigure(paragraphs, figure, kind, theme)) };
  } catch (error) {
    if (!(error instanceof Refused)) throw error;
    // What cannot be drawn is shown as it was written.
    const layout = figure.type === "table" ? "table" : "code";
    return { layout, problem: error.detail, ...crowded(drawWithFigure(paragraphs, figure, layout, theme)) };
  }
}

/** A cover or a divider has room for a few lines, and a cover for one picture. */
function layOpening(master: "cover" | "section", { prose, figures, photos }: Content, theme: Theme): Body {
  const [box = BODY] = MASTERS[master].bodies;
  const paragraphs = paragraphsOf(prose);
  const text = fit(paragraphs, box, [22, 16], { face: theme.body, paint: "muted" });
  const art = photos
    .slice(0, master === "cover" ? 1 : 0)
    .map((photo): Shape => ({ kind: "photo", ...photo, ...COVER_ART }));
  const subtitle: Shape[] = paragraphs.length > 0 ? [{ ...label(box, text), placeholder: "subtitle" }] : [];
  const load = figures.length > 0 || photos.length > art.length ? 2 : text.height / box.height;
  return { layout: master === "cover" ? "title" : "section", shapes: [...art, ...subtitle], load };
}

function masterFor({ shapes }: Drawing): Master {
  const holds = (name: string): boolean => shapes.some((shape) => shape.kind === "panel" && shape.placeholder === name);
  return holds("aside") ? "pair" : holds("body") ? "content" : "figure";
}

export function laySlide(slide: Slide, theme: Theme): LaidSlide {
  const content = contentOf(slide);
  const isDivider = slide.layout === "section" || (!slide.layout && slide.blocks.length === 0);
  const opening = slide.layout === "title" ? "cover" : isDivider ? "section" : undefined;
  const { layout, shapes, load, problem } = opening
    ? layOpening(opening, content, theme)
    : layBody(content, slide.layout, theme);
  const master = opening ?? masterFor({ shapes, load });
  const box = MASTERS[master].title;
  const look = {
    face: theme.headings,
    paint: "ink",
    bold: theme.headings !== "serif",
    anchor: opening ? "bottom" : "middle",
  } as const;
  const title = fit(
    [{ runs: titleRuns(slide.title) }],
    { ...box, height: box.height - 6 },
    opening ? [48, 24] : [32, 19],
    look,
  );
  const titleFits = title.height <= box.height;
  const problems = [
    ...(titleFits ? [] : ["The title is too long for the slide."]),
    ...(load > 1 ? ["The content overflows the slide."] : []),
    ...(problem ? [problem] : []),
    ...formulaProblems(slide.blocks),
    ...content.missing.map((url) => `No picture named "${url}" is linked to the slide.`),
  ];
  const heading: Shape[] = slide.title ? [{ ...label(box, title), placeholder: "title" }] : [];
  return { layout, master, shapes: [...heading, ...shapes], load, notes: slide.notes, titleFits, problems };
}

export function footerOf(deck: string, number: number, theme: Theme): [name: Panel, number: Panel] {
  const look = { face: theme.body, paint: "muted", anchor: "middle" } as const;
  return [
    label(FOOTER, oneLine(deck, FOOTER.width, 11, look)),
    label(NUMBER, oneLine(`${number}`, NUMBER.width, 11, { ...look, align: "right" })),
  ];
}

/** Everything that shows on a slide, from the back to the front. */
export const visibleShapes = ({ master, shapes }: LaidSlide, deck: string, number: number, theme: Theme): Shape[] => [
  ...decorOf(master, theme),
  ...shapes,
  ...(master === "cover" || number === 0 ? [] : footerOf(deck, number, theme)),
];
