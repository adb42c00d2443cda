/** Markup that is known to be well formed. Anything else that is put into a template is escaped as text. */
export interface Xml {
  readonly markup: string;
}

type Piece = Xml | string | number | false | undefined | Piece[];

/** XML 1.0 has no way to write most control characters. */
const UNWRITABLE = /[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu;
const ENTITIES: Record<string, string> = { "&": "&amp;", "<": "&lt;", ">": "&gt;", '"': "&quot;" };

function spell(piece: Piece): string {
  if (piece === false || piece === undefined) return "";
  if (Array.isArray(piece)) return piece.map(spell).join("");
  if (typeof piece === "object") return piece.markup;
  return `${piece}`.replace(UNWRITABLE, "").replace(/[&<>"]/g, (character) => ENTITIES[character] ?? "");
}

/** A template's own line breaks are only for reading, and are dropped. */
export const xml = (template: TemplateStringsArray, ...pieces: Piece[]): Xml => ({
  markup: template.map((text, index) => text.replace(/\n\s*/g, "") + spell(pieces[index])).join(""),
});

export const SCHEMAS = "http://schemas.openxmlformats.org";
export const RELATIONSHIPS = `${SCHEMAS}/officeDocument/2006/relationships`;
export const DRAWING = xml` xmlns:a="${SCHEMAS}/drawingml/2006/main" xmlns:r="${RELATIONSHIPS}"`;
export const PRESENTATION = xml`${DRAWING} xmlns:p="${SCHEMAS}/presentationml/2006/main"`;

/** Points, in English Metric Units. */
export const emu = (points: number): number => within(points * 12_700, -(2 ** 31) + 1, 2 ** 31 - 1);

/** Rounds into the range that the schema allows. PowerPoint asks to repair a file with any value outside it. */
export const within = (value: number, least: number, most: number): number =>
  Math.min(most, Math.max(least, Math.round(value) || 0));

/** Degrees, in the 60,000ths of a degree that DrawingML counts from 0 up to a full turn. */
export const angleOf = (degrees: number): number => within((((degrees % 360) + 360) % 360) * 60_000, 0, 21_599_999);

/** A fraction, in 1,000ths of a percent. */
export const percentOf = (fraction: number): number => within(fraction * 100_000, 0, 100_000);
