import { readFile } from "node:fs/promises";
import { basename } from "node:path";
import { decodeBuffer } from "encoding-sniffer";
import mammoth from "mammoth";
import { readRows } from "../../../projections/render/design/chart-data.ts";
import { paragraph, table, writeMarkdown } from "../../../projections/render/design/markdown.ts";
import type { Asset } from "../../../schema/asset.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { markdownOf, parseHtml } from "./html.ts";
import { readPdf } from "./pdf.ts";
import { assertZipSize } from "./zip-size.ts";

export interface DocumentText {
  title?: string;
  /** Markdown. */
  text: string;
  pictures?: { name: string; bytes: Uint8Array }[];
}

const DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document";

/** Word's built-in styles that mammoth does not know. */
const WORD_STYLES = [
  "p[style-name='Title'] => h1:fresh",
  "p[style-name='Quote'] => blockquote > p:fresh",
  ...[2, 3, 4, 5].flatMap((level) => [
    `p[style-name='List Bullet ${level}'] => ${"ul|ol > li > ".repeat(level - 1)}ul > li:fresh`,
    `p[style-name='List Number ${level}'] => ${"ul|ol > li > ".repeat(level - 1)}ol > li:fresh`,
  ]),
];

function assertShort(length: number): void {
  if (length > LIMITS.textLength)
    throw new Refused(
      tooLarge(`A node holds at most ${LIMITS.textLength} characters, and this has ${length}. Split the file.`),
    );
}

/** What was fetched is decoded as a browser would. A file must be UTF-8. */
function decode(bytes: Buffer, { address, charset }: Label): string {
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

/** `charset` and `address` are known of what was fetched. */
type Label = Pick<Asset, "type" | "name"> & { charset?: string; address?: string };

async function convert(bytes: Buffer, label: Label): Promise<DocumentText> {
  const { type, name = "", address } = label;
  const text = (): string => decode(bytes, label).replace(/\r\n?/g, "\n");
  const isNamed = (extensions: string): boolean => new RegExp(`\\.(?:${extensions})$`, "i").test(name);
  if (type === "application/x-cfb" && isNamed("docx?"))
    throw new Refused(
      invalid(`"${name}" is protected by a password, or in Word's old format. Save it as a plain DOCX.`),
    );
  if (type === "application/pdf" || isNamed("pdf")) return { text: await readPdf(bytes) };
  if (type === DOCX || isNamed("docx")) return readDocx(bytes);
  if (type === "text/csv" || isNamed("csv|tsv")) return { text: readCsv(text()) };
  if (type === "text/html" || isNamed("html?")) return markdownOf(parseHtml(text()), address);
  if (/^text\/|json$|xml$/.test(type) || isNamed("md|markdown|txt")) return { text: text() };
  throw new Refused(
    invalid(`A file of the type ${type} cannot be read. Use PDF, DOCX, Markdown, CSV, HTML or plain text.`),
  );
}

export async function readDocument(file: string | Uint8Array, label: Label): Promise<DocumentText> {
  const bytes = typeof file === "string" ? await readFile(file) : Buffer.from(file);
  const reading = await convert(bytes, label).catch((error) => {
    if (error instanceof Refused) throw error;
    const cause = error.name === "PasswordException" ? "is protected by a password" : `is damaged (${error.message})`;
    throw new Refused(invalid(`"${label.name || "The file"}" ${cause}.`));
  });
  if (!reading.text.trim()) throw new Refused(invalid("There is no text in it."));
  assertShort(reading.text.length);
  return { ...reading, text: reading.text.toWellFormed() };
}

export function readPage(bytes: Uint8Array, contentType: string, address: string): Promise<DocumentText> {
  const type = contentType.split(";")[0]?.trim().toLowerCase() || "text/html";
  const charset = contentType.match(/charset="?([\w-]+)/i)?.[1];
  const known = type.includes("html") ? { type: "text/html" } : { type, name: basename(new URL(address).pathname) };
  return readDocument(bytes, { ...known, charset, address });
}
