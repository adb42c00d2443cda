import { create } from "fontkit";
import { type BrandFont, FontFamily, type FontFile, MOST_FONT_FILES } from "../../../schema/brand.ts";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { kindOfFamily } from "./fonts.ts";

/** Reads uploaded font files, in the app and on the server. */

export type MeasuredFont = Omit<FontFile, "hash"> & Pick<BrandFont, "family" | "kind">;

export function assertFontSize(size: number, name: string): void {
  if (size > LIMITS.fontBytes)
    throw new Refused(tooLarge(`A font file is at most ${inMiB(LIMITS.fontBytes)}, and "${name}" is larger.`));
}

function measure(bytes: Uint8Array): MeasuredFont {
  // fontkit's types ask for a Buffer, and it reads any Uint8Array.
  const font = create(bytes as Parameters<typeof create>[0]);
  if ("fonts" in font) throw new Error("A collection holds several fonts.");
  const widths = Array.from({ length: 95 }, (_, index) =>
    Math.min(9_999, Math.round((font.glyphForCodePoint(32 + index).advanceWidth / font.unitsPerEm) * 1_000)),
  );
  const axis = font.variationAxes.wght;
  const named = (font.getName("preferredFamily", "en") ?? font.familyName).replace(/[^\p{L}\p{M}\p{N} .&+_-]/gu, "");
  const family = FontFamily.safeParse(named.trim().slice(0, 80)).data ?? "Brand font";
  return {
    family,
    kind: widths[73] === widths[77] && font.hasGlyphForCodePoint(109) ? "mono" : kindOfFamily(family),
    weight: axis ? `${Math.round(axis.min)} ${Math.round(axis.max)}` : `${Math.min(1_000, font["OS/2"].usWeightClass)}`,
    style: font.italicAngle !== 0 || font["OS/2"].fsSelection.italic ? "italic" : "normal",
    widths,
  };
}

export function measureFont(bytes: Uint8Array, name: string): MeasuredFont {
  try {
    return measure(bytes);
  } catch {
    throw new Refused(invalid(`"${name}" cannot be read as a font. Give a TTF, OTF, WOFF or WOFF2 file.`));
  }
}

/** Adds a file to its family, in place of one with the same weight and style. A file of another family starts anew. */
export function withFontFile(
  font: BrandFont | undefined,
  hash: string,
  { family, kind, ...file }: MeasuredFont,
): BrandFont {
  const others = font?.family === family ? (font.files ?? []) : [];
  const files = [
    ...others.filter(({ weight, style }) => weight !== file.weight || style !== file.style),
    { hash, ...file },
  ];
  if (files.length > MOST_FONT_FILES) throw new Refused(tooLarge(`A font has at most ${MOST_FONT_FILES} files.`));
  return { family, kind, files };
}
