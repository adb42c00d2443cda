import { type SlideFont, shippedIn, uploadedFonts } from "../../../../projections/render/design/font-faces.ts";
import type { Theme } from "../../../../projections/render/design/theme.ts";
import { slicesOf } from "../../images/typefaces.ts";
import { fontAddress } from "./slide-page.ts";

/** The theme's fonts, and each shipped typeface that the markup names. */
export function fontsFor(theme: Theme, markup: string): SlideFont[] {
  const uploaded = uploadedFonts(theme, fontAddress);
  const families = shippedIn(theme, markup);
  const slices = [...families, ...(/\p{Script=Han}/u.test(markup) ? (["Noto Sans SC"] as const) : [])].flatMap(
    slicesOf,
  );
  return [...slices.map(({ file, ...font }) => ({ ...font, address: fontAddress(file) })), ...uploaded];
}
