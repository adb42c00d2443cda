import { type DeckSource, readSlide } from "../../../projections/render/deck/deck.ts";
import { laySlide, visibleShapes } from "../../../projections/render/deck/layout.ts";
import { SLIDE } from "../../../projections/render/deck/masters.ts";
import { svgOf } from "../../../projections/render/design/svg.ts";
import { themeOf } from "../../../projections/render/design/theme.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { contactSheet } from "../images/contact-sheet.ts";
import { drawable } from "../images/fonts.ts";
import { dataUrlOf } from "../images/pictures.ts";
import { renderSvg, spellSvg } from "../images/raster.ts";

/** The slides as the canvas shows them, with any overflow left in sight. */
export async function previewDeck(
  { title, footer = title, style, slides }: DeckSource,
  paths: Paths,
): Promise<Uint8Array> {
  const own = themeOf(style);
  const theme = { ...own, headings: await drawable(own.headings, paths), body: await drawable(own.body, paths) };
  const scale = slides.length === 1 ? 1.5 : slides.length > 24 ? 0.4 : 0.6;
  const size = { width: SLIDE.width * scale, height: SLIDE.height * scale };
  const pictures: Uint8Array[] = [];
  const addresses = new Map<string, string>();
  for (const [index, slide] of slides.entries()) {
    const shapes = visibleShapes(laySlide(readSlide(slide), theme), footer, slides.length > 1 ? index + 1 : 0, theme);
    for (const shape of shapes)
      if (shape.kind === "photo" && !addresses.has(shape.picture.hash))
        addresses.set(shape.picture.hash, await dataUrlOf(paths[shape.picture.hash] ?? "", shape.alt, size.width));
    pictures.push(
      await renderSvg(
        spellSvg(svgOf(shapes, SLIDE, { theme, addressOf: ({ hash }) => addresses.get(hash) ?? "" })),
        size,
      ),
    );
  }
  return contactSheet(pictures, size, slides.length > 24 ? 6 : 3);
}
