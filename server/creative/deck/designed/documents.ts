import { brandPictures } from "../../../../projections/canvas/brand.ts";
import { type DeckSource, isDesigned, layDeck } from "../../../../projections/render/deck/deck.ts";
import {
  laidDocument,
  layoutWarnings,
  type SlideDocument,
  slideDocument,
} from "../../../../projections/render/deck/document.ts";
import type { Picture } from "../../../../projections/render/design/shapes.ts";
import { fontsFor } from "./page-fonts.ts";
import { addressOf, type SlidePage } from "./slide-page.ts";

/** Builds the documents that the server's browser shows. It runs in a worker, since layout and maths take a while. */

/** The pages of an export, in which an overfull Markdown slide is several. With `designedOnly`, those have no HTML. */
export function pagesOf(source: DeckSource, designedOnly = false): SlidePage[] {
  const { slides: written, ...deck } = source;
  const { slides, theme } = layDeck(source);
  return slides.flatMap((laid, index) => {
    const slide = written[laid.from];
    if (!slide) return [];
    const fonts = fontsFor(theme, [slide.title, slide.text, deck.footer ?? deck.title, deck.css].join(" "));
    const context = {
      deck,
      number: (source.firstNumber ?? 1) + index,
      count: source.count ?? slides.length,
      fonts,
      addressOf,
    };
    const document: SlideDocument = isDesigned(slide)
      ? slideDocument(slide, context)
      : designedOnly
        ? { html: "", notes: laid.notes, warnings: layoutWarnings(laid) }
        : laidDocument(laid, context);
    const pictures: Picture[] = [...slide.pictures, ...brandPictures(theme.brand)];
    return {
      ...document,
      from: laid.from,
      node: slide.id,
      title: slide.title,
      isDesigned: isDesigned(slide),
      pictures,
    };
  });
}
