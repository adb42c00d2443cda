import { brandPictures } from "../../../../projections/canvas/brand.ts";
import { type DeckSource, isDesigned, layDeck } from "../../../../projections/render/deck/deck.ts";
import {
  laidDocument,
  layoutWarnings,
  type SlideDocument,
  slideDocument,
} from "../../../../projections/render/deck/document.ts";
import { type SlideFont, shippedIn, uploadedFonts } from "../../../../projections/render/design/font-faces.ts";
import type { Picture } from "../../../../projections/render/design/shapes.ts";
import type { Theme } from "../../../../projections/render/design/theme.ts";
import { slicesOf } from "../../images/typefaces.ts";
import { addressOf, fontAddress, type SlidePage } from "./slide-page.ts";

/** Builds the documents that the server's browser shows. It runs in a worker, since layout and maths take a while. */

/** The theme's fonts, and each shipped typeface that the markup names. */
function fontsFor(theme: Theme, markup: string): SlideFont[] {
  const uploaded = uploadedFonts(theme, fontAddress);
  const families = shippedIn(theme, markup);
  const slices = [...families, ...(/\p{Script=Han}/u.test(markup) ? (["Noto Sans SC"] as const) : [])].flatMap(
    slicesOf,
  );
  return [...slices.map(({ file, ...font }) => ({ ...font, address: fontAddress(file) })), ...uploaded];
}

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
