import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { type DeckSource, isDesigned, layDeck } from "../../../../projections/render/deck/deck.ts";
import {
  laidDocument,
  layoutWarnings,
  type SlideDocument,
  slideDocument,
} from "../../../../projections/render/deck/document.ts";
import type { SlideFont } from "../../../../projections/render/deck/stylesheet.ts";
import type { Picture } from "../../../../projections/render/design/shapes.ts";
import { addressOf, fontAddress, type SlidePage } from "./slide-page.ts";

/** Builds the documents that the server's browser shows. It runs in a worker, since layout and maths take a while. */

const { resolve } = createRequire(import.meta.url);

/** The fonts that ship with the product come in slices by script, of which a browser loads only those that it needs. */
function slicesOf(
  family: string,
  from: string,
  variants: [file: string, weight: string, style: string][],
): SlideFont[] {
  const ranges: Record<string, string> = JSON.parse(readFileSync(resolve(`${from}/unicode.json`), "utf8"));
  return Object.entries(ranges).flatMap(([slice, unicodeRange]) =>
    variants.map(([file, weight, style]) => {
      const address = fontAddress(
        `${from}/files/${from.split("/")[1]}-${slice.replace(/[[\]]/g, "")}-${file}-${style}.woff2`,
      );
      return { family, weight, style, unicodeRange, address };
    }),
  );
}

function fontsFor(text: string): SlideFont[] {
  const styles = ["normal", "italic"];
  const variable = styles.map((style): [string, string, string] => ["wght", "400 700", style]);
  const fixed = styles.flatMap((style) =>
    ["400", "700"].map((weight): [string, string, string] => [weight, weight, style]),
  );
  return [
    ...slicesOf("Arimo", "@fontsource-variable/arimo", variable),
    ...slicesOf("Gelasio", "@fontsource-variable/gelasio", variable),
    ...slicesOf("Cousine", "@fontsource/cousine", fixed),
    ...(/\p{Script=Han}/u.test(text)
      ? slicesOf("Noto Sans SC", "@fontsource-variable/noto-sans-sc", [["wght", "100 900", "normal"]])
      : []),
  ];
}

/** The pages of an export, in which an overfull Markdown slide is several. With `designedOnly`, those have no HTML. */
export function pagesOf(source: DeckSource, designedOnly = false): SlidePage[] {
  const { slides: written, ...deck } = source;
  const { slides } = layDeck(source);
  const [latin, all] = [fontsFor(""), fontsFor(JSON.stringify(source))];
  return slides.flatMap((laid, index) => {
    const slide = written[laid.from];
    if (!slide) return [];
    const fonts = /\p{Script=Han}/u.test(slide.title + slide.text + (deck.footer ?? deck.title)) ? all : latin;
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
    const pictures: Picture[] = slide.pictures;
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
