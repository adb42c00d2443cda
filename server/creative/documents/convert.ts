import { decodeBuffer } from "encoding-sniffer";
import mammoth from "mammoth";
import { readRows } from "../../../projections/render/design/chart-data.ts";
import { paragraph, table, writeMarkdown } from "../../../projections/render/design/markdown.ts";
import { invalid, messageOf, Refused } from "../../../schema/refusal.ts";
import type { DocumentLabel, DocumentText } from "../../agents/plugins/extensions.ts";
import { markdownOf, parseHtml } from "./html.ts";
import { readPdf } from "./pdf.ts";
import { assertShort } from "./read.ts";
import { assertZipSize } from "./zip-size.ts";

/** Word's built-in styles that mammoth does not know. */
const WORD_STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Quote'] => blockquote > p:fresh",
  ...[2, 3, 4, 5].flatMap((level) => [
    `p[style-name='List Bullet ${level}'] => ${"ul|ol > li > ".repeat(level - 1)}ul > li:fresh`,
    `p[style-name='List Number ${level}'] => ${"ul|ol > li > ".repeat(level - 1)}ol > li:fresh`,
  ]),
];

/** What was fetched is decoded as a browser would. A file must be UTF-8. */
function decode(bytes: Buffer, { address, charset }: DocumentLabel): string {
  if (address) return decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refused(invalid("The text is not in UTF-8. Save it again with that encoding."));
  }
}

async function readDocx(buffer: Buffer): Promise<DocumentText> {
  assertZipSize(buffer);
  const pictures: DocumentText["pictures"] = [];
  const convertImage = mammoth.images.imgElement(async (image) => {
    const picture = {
      name: `picture-${pictures.length + 1}.${image.contentType.split("/")[1]}`,
      bytes: new Uint8Array() as Uint8Array,
    };
    pictures.push(picture);
    picture.bytes = await image.readAsBuffer();
    return { src: picture.name };
  });
  const { value } = await mammoth.convertToHtml({ buffer }, { convertImage, styleMap: WORD_STYLES });
  // A picture that is only linked to cannot be read.
  return { text: markdownOf(parseHtml(value)).text, pictures: pictures.filter(({ bytes }) => bytes.length > 0) };
}

/** Lines above the headings that fill only one cell are a title, as spreadsheets often have. */
function readCsv(text: string): string {
  assertShort(text.length);
  const rows = readRows(text);
  // The headings of two columns fill only one cell too, if the corner is empty.
  const isHeadings = (row: string[]): boolean => row.filter(Boolean).length > 1 || (row.length === 2 && !row[0]);
  const start = Math.max(0, rows.findIndex(isHeadings));
  const body = rows.slice(start);
  const width = body.reduce((widest, row) => Math.max(widest, row.findLastIndex(Boolean) + 1), 0);
  const titles = rows.slice(0, start).map((row) => paragraph(row.join("")));
  return writeMarkdown([
    ...titles,
    ...(width > 0 ? [table(body.map((row) => row.slice(0, width).map((cell) => cell.replaceAll("\n", " "))))] : []),
  ]);
}

const textOf = (bytes: Buffer, label: DocumentLabel): string => decode(bytes, label).replace(/\r\n?/g, "\n");

const CONVERTERS = {
  pdf: async (bytes) => ({ text: await readPdf(bytes) }),
  docx: readDocx,
  csv: (bytes, label) => ({ text: readCsv(textOf(bytes, label)) }),
  html: (bytes, label) => markdownOf(parseHtml(textOf(bytes, label)), label.address),
  text: (bytes, label) => ({ text: textOf(bytes, label) }),
} satisfies Record<string, (bytes: Buffer, label: DocumentLabel) => Promise<DocumentText> | DocumentText>;

export type DocumentKind = keyof typeof CONVERTERS;

export async function convert(kind: DocumentKind, bytes: Uint8Array, label: DocumentLabel): Promise<DocumentText> {
  try {
    return await CONVERTERS[kind](Buffer.from(bytes), label);
  } catch (error) {
    if (error instanceof Refused) throw error;
    const isLocked = error instanceof Error && error.name === "PasswordException";
    const cause = isLocked ? "is protected by a password" : `is damaged (${messageOf(error)})`;
    throw new Refused(invalid(`"${label.name || "The file"}" ${cause}.`));
  }
}
