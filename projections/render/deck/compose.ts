import type { Style } from "../../../schema/theme.ts";
import type { NamedPicture } from "../../canvas/parts.ts";
import { loneImage } from "../design/images.ts";
import { themeOf } from "../design/theme.ts";
import type { Slide } from "./content.ts";
import { type DeckSource, imageBlock, isDesigned, readSlide, type SlideSource, writeSlide } from "./deck.ts";
import { laySlide } from "./layout.ts";
import { assertFewSlides, readOutline } from "./outline.ts";
import { repairSlide } from "./repair.ts";

/** Pictures that the outline does not place: one for a bare cover, and the rest after the last slide. */
function withExtra([cover, ...slides]: Slide[], extra: NamedPicture[]): Slide[] {
  if (!cover) return [];
  const [first, ...others] = extra;
  const onCover = first && !cover.blocks.some(loneImage) ? [first] : [];
  const last = onCover.length > 0 ? others : extra;
  const appendix =
    last.length > 0 ? [{ title: cover.title, notes: "", pictures: cover.pictures, blocks: last.map(imageBlock) }] : [];
  return [{ ...cover, blocks: [...cover.blocks, ...onCover.map(imageBlock)] }, ...slides, ...appendix];
}

/** An outline as slides that fit. A `style` in its front matter adds to the brief. */
export function slidesOf(
  text: string,
  name: string,
  named: NamedPicture[],
  extra: NamedPicture[],
  asked: Style,
): DeckSource {
  const { title, brief: own, slides: written } = readOutline(text, name, [...named, ...extra]);
  const slides = withExtra(
    written,
    extra.filter(({ hash }) => !named.some((picture) => picture.hash === hash)),
  );
  const brief =
    own && !asked.brief?.includes(own) ? [own, asked.brief].filter(Boolean).join(", ").slice(0, 2_000) : asked.brief;
  const style = { ...asked, ...(brief && { brief }) };
  const theme = themeOf(style);
  const fitted = slides.flatMap((slide) => repairSlide(slide, theme));
  assertFewSlides(fitted.length);
  return { title, style, slides: fitted.map(writeSlide) };
}

/** For each slide, the slides that should take its place, or none if it is best left as it is. */
export function mendSlides({ style, slides }: DeckSource): SlideSource[][] {
  const theme = themeOf(style);
  return slides.map((source) => {
    if (isDesigned(source)) return [];
    const slide = readSlide(source);
    const parts = repairSlide(slide, theme);
    return parts.length === 1 && parts[0]?.title === slide.title ? [] : parts.map(writeSlide);
  });
}

/** Designed slides have none here, since theirs are found in a browser. */
export const slideProblems = ({ style, slides }: DeckSource): string[][] =>
  slides.map((slide) => (isDesigned(slide) ? [] : laySlide(readSlide(slide), themeOf(style)).problems));
