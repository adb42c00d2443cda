import { baseStylesheet } from "../../../projections/render/deck/stylesheet.ts";
import { themeOf } from "../../../projections/render/design/theme.ts";
import type { Brand } from "../../../schema/brand.ts";
import { fontsFor } from "../deck/designed/page-fonts.ts";

const IS_SVG = /^\s*(?:<\?xml[^>]*>\s*)?(?:<![^>]*>\s*)*<svg/i;

/**
 * The markup with the fonts, variables and defaults that a designed slide has. A parser merges the markup's own
 * `html`, `head` and `body` into the ones that are already open.
 */
export function animationDocument(markup: string, brand?: Brand): { html: string; families: string[] } {
  const theme = themeOf({ brand });
  const fonts = fontsFor(theme, markup);
  const css = `${baseStylesheet(theme, fonts)}
@layer base {
:root { background: var(--background) }
body { width: 100vw; height: 100vh; background: none }
${IS_SVG.test(markup) ? "body > svg:first-of-type[viewBox] { display: block; width: 100%; height: 100% }" : ""}
}`;
  return {
    html: `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><style>${css}</style>${markup}`,
    // A canvas draws with a font only once that has loaded, and nothing makes it wait.
    families: /canvas/i.test(markup) ? [...new Set(fonts.map(({ family }) => family))] : [],
  };
}
