import { type DeckSource, readSlide } from "../../../projections/render/deck/deck.ts";
import { laySlide, visibleShapes } from "../../../projections/render/deck/layout.ts";
import { SLIDE } from "../../../projections/render/deck/masters.ts";
import { svgOf } from "../../../projections/render/design/svg.ts";
import { themeOf } from "../../../projections/render/design/theme.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { contactSheet } from "../images/contact-sheet.ts";
import { dataUrlOf } from "../images/pictures.ts";
import { renderSvg, spellSvg } from "../images/raster.ts";

/** The slides as the canvas shows them, with any overflow left in sight. */
export async function previewDeck({ title, style, slides }: DeckSource, paths: Paths): Promise<Uint8Array> {
  const theme = themeOf(style);
  const scale = slides.length === 1 ? 1.5 : slides.length > 24 ? 0.4 : 0.6;
  const size = { width: SLIDE.width * scale, height: SLIDE.height * scale };
  const pictures: Uint8Array[] = [];
  for (const [index, slide] of slides.entries()) {
    const addresses = new Map<string, string>();
    for (const { hash, title } of slide.pictures)
      addresses.set(hash, await dataUrlOf(paths[hash] ?? "", title, size.width));
    const shapes = visibleShapes(laySlide(readSlide(slide), theme), title, slides.length > 1 ? index + 1 : 0, theme);
    pictures.push(
      await renderSvg(
        spellSvg(svgOf(shapes, SLIDE, { theme, addressOf: ({ hash }) => addresses.get(hash) ?? "" })),
        size,
      ),
    );
  }
  return contactSheet(pictures, size, slides.length > 24 ? 6 : 3);
}
