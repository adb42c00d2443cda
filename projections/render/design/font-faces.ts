import type { Theme } from "./theme.ts";

/** A font file that slides and pages may use. The optional fields are descriptors of `@font-face`. */
export interface SlideFont {
  family: string;
  address: string;
  weight?: string;
  style?: string;
  unicodeRange?: string;
}

export const fontFace = ({
  family,
  address,
  weight = "400",
  style = "normal",
  unicodeRange = "U+0-10FFFF",
}: SlideFont): string =>
  `@font-face { font-family: ${JSON.stringify(family)}; src: url(${JSON.stringify(address)}); font-weight: ${weight}; font-style: ${style}; unicode-range: ${unicodeRange} }`;

/** The font files that were uploaded to the theme's brand. */
export function uploadedFonts({ headings, body }: Theme, addressOf: (hash: string) => string): SlideFont[] {
  return (headings.family === body.family && body.files?.length ? [body] : [headings, body]).flatMap(
    ({ family, files = [] }) =>
      files.map(({ hash, weight, style }) => ({ family, weight, style, address: addressOf(hash) })),
  );
}
