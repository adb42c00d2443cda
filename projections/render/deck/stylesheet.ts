import { CHART_TEXT } from "../design/chart.ts";
import { FONTS, type Theme } from "../design/theme.ts";

/** A designed slide's size in CSS pixels. */
export const VIEWPORT = { width: 1280, height: 720 };
export const POINTS_PER_PIXEL = 0.75;

/** A font file that slides may use. The optional fields are descriptors of `@font-face`. */
export interface SlideFont {
  family: string;
  address: string;
  weight?: string;
  style?: string;
  unicodeRange?: string;
}

const fontFace = ({
  family,
  address,
  weight = "400",
  style = "normal",
  unicodeRange = "U+0-10FFFF",
}: SlideFont): string =>
  `@font-face { font-family: ${JSON.stringify(family)}; src: url(${JSON.stringify(address)}); font-weight: ${weight}; font-style: ${style}; unicode-range: ${unicodeRange} }`;

/** The theme as CSS variables, and defaults. These are in a layer, so any rule of the deck or the slide overrides them. */
export function baseStylesheet({ colors, headings, body }: Theme, fonts: SlideFont[]): string {
  const variables = [
    ...Object.entries(colors).map(([name, color]) => `--${name}: ${color}`),
    ...Object.entries({ headings, body, mono: "mono" as const }).map(
      ([role, face]) => `--font-${role}: ${FONTS[face].stack}, 'Noto Sans SC'`,
    ),
  ];
  return `${fonts.map(fontFace).join("\n")}
@layer base {
:root { ${variables.join("; ")}; overflow: hidden }
*, ::before, ::after { box-sizing: border-box; print-color-adjust: exact }
body { position: relative; width: ${VIEWPORT.width}px; height: ${VIEWPORT.height}px; margin: 0; display: flow-root; background: var(--background); color: var(--ink); font: 28px/1.3 var(--font-body); text-rendering: geometricPrecision; font-variant-ligatures: no-common-ligatures }
h1, h2, h3, h4, p, ul, ol, figure, blockquote, pre { margin: 0 }
h1, h2, h3 { font-family: var(--font-headings); line-height: 1.15 }
h1 { font-size: 44px }
h2 { font-size: 34px }
h3 { font-size: 28px }
code, pre { font-family: var(--font-mono) }
a { color: var(--accent1) }
sup, sub { font-size: 0.66em; line-height: 0 }
table { border-collapse: collapse }
svg[data-chart] text { font-size: ${CHART_TEXT}px !important; fill: inherit !important }
.deck-footer { position: absolute; left: 80px; right: 80px; top: 669px; display: flex; justify-content: space-between; font-size: 14.67px; line-height: 24px; color: var(--muted) }
}
`;
}
