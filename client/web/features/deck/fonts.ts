import cousine from "@fontsource/cousine/400.css?inline";
import cousineItalic from "@fontsource/cousine/400-italic.css?inline";
import cousineBold from "@fontsource/cousine/700.css?inline";
import arimo from "@fontsource-variable/arimo/wght.css?inline";
import arimoItalic from "@fontsource-variable/arimo/wght-italic.css?inline";
import gelasio from "@fontsource-variable/gelasio/wght.css?inline";
import gelasioItalic from "@fontsource-variable/gelasio/wght-italic.css?inline";
import type { SlideFont } from "../../../../projections/render/design/font-faces.ts";

const sheet = new CSSStyleSheet();
sheet.replaceSync([arimo, arimoItalic, gelasio, gelasioItalic, cousine, cousineItalic, cousineBold].join("\n"));

/** The fonts that the server measures with, in slices by script. */
const SLICES = [...sheet.cssRules].flatMap((rule) => {
  if (!(rule instanceof CSSFontFaceRule)) return [];
  const value = (name: string): string => rule.style.getPropertyValue(name);
  const font: SlideFont = {
    family: value("font-family").replace(/"| Variable/g, ""),
    address: value("src").match(/url\("(.*?)"\)/)?.[1] ?? "",
    weight: value("font-weight"),
    style: value("font-style"),
    unicodeRange: value("unicode-range"),
  };
  const characters = value("unicode-range").replace(/(?:U\+)?([\dA-F]+)(?:, )?/gi, "\\u{$1}");
  return { font, covers: new RegExp(`[${characters}]`, "u") };
});

/** The slices that a text needs. */
export const fontsFor = (text: string): SlideFont[] =>
  SLICES.filter(({ covers }) => covers.test(`a${text}`)).map(({ font }) => font);
