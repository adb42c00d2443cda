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
export const emu = (points: number): number => Math.round(points * 12_700);
