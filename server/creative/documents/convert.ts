import mammoth from "mammoth";
import { type Block, heading, paragraph, table, writeMarkdown } from "../../../projections/render/design/markdown.ts";
import { readRows, splitTitles } from "../../../projections/render/design/rows.ts";
import { invalid, messageOf, Refused } from "../../../schema/refusal.ts";
import type { DocumentLabel, DocumentText } from "../../agents/plugins/extensions.ts";
import { markdownOf, parseHtml } from "./html.ts";
import { readPdf } from "./pdf.ts";
import { assertShort } from "./read.ts";
import { decode } from "./text.ts";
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

function tableBlocks(rows: string[][]): Block[] {
  const { titles, body } = splitTitles(rows);
  const width = body.reduce((widest, row) => Math.max(widest, row.findLastIndex(Boolean) + 1), 0);
  return [
    ...titles.map(paragraph),
    ...(width > 0 ? [table(body.map((row) => row.slice(0, width).map((cell) => cell.replaceAll("\n", " "))))] : []),
  ];
}

function readCsv(text: string): string {
  assertShort(text.length);
  return writeMarkdown(tableBlocks(readRows(text).rows));
}

/** Each sheet that Excel shows is a table under its name. */
async function readXlsx(bytes: Buffer, { name }: DocumentLabel): Promise<DocumentText> {
  const { readWorkbook } = await import("./workbook.ts");
  const sheets = (await readWorkbook(bytes, name)).filter(({ rows }) => rows.length > 0);
  assertShort(sheets.flatMap(({ rows }) => rows.flat()).join("|").length);
  const blocks = sheets.flatMap(({ name, isHidden, rows }) =>
    isHidden ? paragraph(`The hidden sheet "${name}" was left out.`) : [heading(2, name), ...tableBlocks(rows)],
  );
  return { text: writeMarkdown(blocks) };
}

const textOf = (bytes: Buffer, label: DocumentLabel): string => decode(bytes, label).replace(/\r\n?/g, "\n");

const CONVERTERS = {
  pdf: async (bytes) => ({ text: await readPdf(bytes) }),
  docx: readDocx,
  xlsx: readXlsx,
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
