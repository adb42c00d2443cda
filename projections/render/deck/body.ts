import { type Box, boundsOf, centreOf } from "../../values/geometry.ts";
import { drawFigure, type Figure, type FigureKind } from "../design/figure.ts";
import type { Block } from "../design/markdown.ts";
import { placePhotos, type ShownPicture } from "../design/photos.ts";
import { paragraphsOf } from "../design/prose.ts";
import { type Drawing, extentOf, label, type Panel, type Paragraph, type TextStyle } from "../design/shapes.ts";
import type { Theme } from "../design/theme.ts";
import { fit, type Sizes, shrink, typeset } from "../design/typeset.ts";
import { BODY, columnsOf, GUTTER } from "./masters.ts";

/** Layouts for the area under a slide's title. Text never shrinks below this size, in points. */
const SMALLEST = 16;
const MOST_PHOTOS = 6;
const CARD_PADDING = 22;

const textStyle = ({ body }: Theme): TextStyle => ({ face: body, paint: "ink" });

function drawProse(paragraphs: Paragraph[], box: Box, sizes: Sizes, look: TextStyle): Drawing {
  const text = fit(paragraphs, box, sizes, look);
  return {
    shapes: paragraphs.length > 0 ? [{ ...label(box, text), placeholder: "body" }] : [],
    load: text.height / box.height,
  };
}

const together = (...drawings: Drawing[]): Drawing => ({
  shapes: drawings.flatMap(({ shapes }) => shapes),
  load: Math.max(...drawings.map(({ load }) => load)),
});

/** Columns share one size of text. Columns with headings are drawn as cards. */
export function drawColumns(columns: Paragraph[][], theme: Theme): Drawing {
  const padding = columns.every(([first]) => first?.isHeading) ? CARD_PADDING : 0;
  const boxes = columnsOf(BODY, columns.length);
  const width = (boxes[0]?.width ?? 0) - 2 * padding;
  const heightOf = (texts: { height: number }[]): number =>
    Math.max(...texts.map(({ height }) => height)) + 2 * padding;
  const texts = shrink(
    [columns.length > 2 ? 20 : 24, SMALLEST],
    (size) => columns.map((paragraphs) => typeset(paragraphs, width, size, textStyle(theme))),
    (set) => heightOf(set) <= BODY.height,
  );
  const card = padding > 0 && {
    fill: "surface" as const,
    outline: "rounded" as const,
    padding,
    height: Math.min(BODY.height, Math.max(300, heightOf(texts) + 12)),
  };
  const shapes = texts.map(
    (text, index): Panel => ({
      ...label(boxes[index] ?? BODY, text),
      ...card,
      placeholder: columns.length > 2 ? undefined : index === 0 ? "body" : "aside",
    }),
  );
  return { shapes, load: heightOf(texts) / BODY.height };
}

/** The prose under each subheading, if there are two or three and nothing comes before the first. */
export function headedColumns(paragraphs: Paragraph[]): Paragraph[][] | undefined {
  const starts = paragraphs.flatMap(({ isHeading }, index) => (isHeading ? index : []));
  if (starts[0] !== 0 || starts.length < 2 || starts.length > 3) return undefined;
  return starts.map((start, index) => paragraphs.slice(start, starts[index + 1]));
}

/** Splits paragraphs into two halves, before an item of the outermost list. */
export function halves(paragraphs: Paragraph[]): Paragraph[][] {
  const starts = paragraphs.flatMap(({ depth = 0 }, index) =>
    index > 0 && depth <= 1 && !paragraphs[index - 1]?.isHeading ? index : [],
  );
  const off = (index: number): number => Math.abs(index - paragraphs.length / 2 - 0.25);
  const [middle] = starts.sort((a, b) => off(a) - off(b));
  return middle ? [paragraphs.slice(0, middle), paragraphs.slice(middle)] : [paragraphs];
}

/** A few short lines are set larger, or the slide would look unfinished. */
export function drawBullets(paragraphs: Paragraph[], theme: Theme): Drawing {
  const large = drawProse(paragraphs, BODY, [28, 28], textStyle(theme));
  return large.load <= 0.7 ? large : drawProse(paragraphs, BODY, [24, SMALLEST], textStyle(theme));
}

/** A slide with only one short sentence shows it in large type. */
export function drawStatement(paragraphs: Paragraph[], theme: Theme): Drawing {
  const look = { face: theme.headings, paint: "accent1", bold: theme.headings !== "serif", anchor: "middle" } as const;
  return drawProse(paragraphs, { ...BODY, height: BODY.height - 60 }, [54, 28], look);
}

export function drawQuote(prose: Block[], theme: Theme): Drawing {
  const box = { x: BODY.x + 72, y: BODY.y, width: BODY.width - 144, height: BODY.height - 30 };
  const text = fit(paragraphsOf(prose), box, [32, SMALLEST + 2], {
    face: theme.headings,
    paint: "ink",
    anchor: "middle",
  });
  const height = Math.min(text.height, box.height);
  const bar: Panel = {
    kind: "panel",
    x: box.x - 30,
    y: box.y + (box.height - height) / 2,
    width: 5,
    height,
    fill: "accent1",
  };
  return { shapes: [bar, { ...label(box, text), placeholder: "body" }], load: text.height / box.height };
}

type Draw = (box: Box) => Drawing;

function beside(paragraphs: Paragraph[], width: number, draw: Draw, theme: Theme): Drawing {
  const left = { ...BODY, width: BODY.width - width - GUTTER };
  const figure = draw({ ...BODY, x: BODY.x + BODY.width - width, width });
  // Tables and code are aligned to the top, and other figures are centred. The text is aligned as its figure is.
  const anchor = Math.abs(centreOf(extentOf(figure.shapes)).y - centreOf(BODY).y) < 1 ? "middle" : "top";
  return together(drawProse(paragraphs, left, [24, SMALLEST], { ...textStyle(theme), anchor }), figure);
}

function under(paragraphs: Paragraph[], draw: Draw, theme: Theme): Drawing {
  const { height } = fit(paragraphs, { ...BODY, height: 80 }, [20, SMALLEST], textStyle(theme));
  const taken = Math.min(height, BODY.height * 0.45);
  const rest = { ...BODY, y: BODY.y + taken + 18, height: BODY.height - taken - 18 };
  return together(drawProse(paragraphs, { ...BODY, height: taken }, [20, SMALLEST], textStyle(theme)), draw(rest));
}

export function drawWithPhotos(paragraphs: Paragraph[], photos: ShownPicture[], theme: Theme): Drawing {
  const draw: Draw = (box) => ({
    shapes: placePhotos(photos.slice(0, MOST_PHOTOS), box),
    load: photos.length / MOST_PHOTOS,
  });
  if (paragraphs.length === 0) return draw(BODY);
  const { width } = boundsOf(placePhotos(photos.slice(0, MOST_PHOTOS), { ...BODY, width: 470 }));
  return photos.length > 2 && paragraphs.length === 1
    ? under(paragraphs, draw, theme)
    : beside(paragraphs, width, draw, theme);
}

/** A sentence or two goes above the figure. More goes beside it, if the figure can spare the width. */
export function drawWithFigure(paragraphs: Paragraph[], figure: Figure, kind: FigureKind, theme: Theme): Drawing {
  const draw: Draw = (box) => drawFigure(figure, kind, box, theme);
  if (paragraphs.length === 0) return draw(BODY);
  const above = under(paragraphs, draw, theme);
  const isWide = figure.type === "table" && kind === "table" && (figure.children[0]?.children.length ?? 0) > 4;
  if (isWide || (paragraphs.length <= 2 && above.load <= 1)) return above;
  const aside = beside(paragraphs, 520, draw, theme);
  return aside.load <= 1 || aside.load < above.load ? aside : above;
}
