import { strToU8, unzipSync, zipSync } from "fflate";
import type { Element as Html, Root } from "hast";
import { select, selectAll } from "hast-util-select";
import { h } from "hastscript";
import mammoth from "mammoth";
import { toString as textOf } from "mdast-util-to-string";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Warning } from "../../../schema/warning.ts";
import type { DocumentText } from "../../agents/plugins/extensions.ts";
import { attribute, childrenOf, descendants, markupOf } from "../office/elements.ts";
import { wordsIn } from "../office/graphics.ts";
import { OfficePackage } from "../office/package.ts";
import { markdownOf, parseHtml } from "./html.ts";
import { PREPARED_STYLES, prepare } from "./word-prepare.ts";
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

/** Markdown counts only 1, 2, 3 from a start. Any other list keeps its labels as text. */
function numberLists(page: Root): void {
  const inCells = new Set(selectAll(":is(td, th) ol", page));
  for (const list of selectAll("ol:has(> li > .label)", page)) {
    const items = list.children.filter((child) => child.type === "element");
    const labels = items.map((item) => select(":scope > .label", item));
    const numbers = labels.map((label) => Number(textOf(label).match(/^(\d+)[.)] $/)?.[1]));
    const [start = 1] = numbers;
    if (inCells.has(list) || numbers.some((number, index) => number !== start + index)) list.tagName = "ul";
    else {
      list.properties.start = start;
      for (const label of labels) if (label) label.children = [];
    }
  }
}

/** Footnotes keep their numbers, as raised marks that lead nowhere. */
function plainFootnotes(page: Root): void {
  for (const link of selectAll('a[href^="#footnote-"], a[href^="#endnote-"]', page)) {
    link.tagName = "span";
    link.children = [{ type: "text", value: textOf(link).replace(/\D/g, "") }];
  }
}

/** They begin with "Note:", so a deck that is built from the document keeps them from the audience. */
function commentsOf(file: OfficePackage, main: string): Html[] {
  const part = file.related(main, "comments");
  const passages = new Map<string | undefined, string>();
  const open = new Set<string | undefined>();
  for (const element of part ? descendants(file.root(main), "*") : []) {
    if (element.localName === "commentRangeStart") open.add(attribute(element, "w:id"));
    if (element.localName === "commentRangeEnd") open.delete(attribute(element, "w:id"));
    if (element.localName === "t")
      for (const id of open) passages.set(id, (passages.get(id) ?? "") + element.textContent);
  }
  return childrenOf(part ? file.root(part) : undefined, "comment").map((comment) => {
    const passage = passages.get(attribute(comment, "w:id"));
    const about = passage ? ` on “${clip(passage, 120)}”` : "";
    return h("p", `Note: ${attribute(comment, "w:author") || "Someone"} commented${about}: ${wordsIn(comment)}`);
  });
}

function marginWarnings(file: OfficePackage, main: string): Warning[] {
  const texts = file
    .relationships(main)
    .flatMap(({ kind, target }) => (kind === "header" || kind === "footer" ? wordsIn(file.root(target)) : []))
    .filter((text) => /\p{L}/u.test(text.replace(/\b(?:page|of)\b/gi, "")));
  return [...new Set(texts)].map((text) => ({
    code: "dropped",
    detail: `The header or footer "${clip(text, 200)}" was left out.`,
  }));
}

export async function readDocx(zip: Buffer): Promise<DocumentText> {
  assertZipSize(zip);
  const file = new OfficePackage(zip, (reason) => new Error(reason));
  const main = file.related("", "officeDocument") ?? "word/document.xml";
  const parts = unzipSync(zip);
  const warnings = marginWarnings(file, main);
  for (const part of [main, ...["footnotes", "endnotes"].flatMap((kind) => file.related(main, kind) ?? [])]) {
    warnings.push(...prepare(file, main, part));
    parts[part] = strToU8(markupOf(file.root(part)));
  }

  const pictures: NonNullable<DocumentText["pictures"]> = [];
  const convertImage = mammoth.images.imgElement(async (image) => {
    const picture = {
      name: `picture-${pictures.length + 1}.${image.contentType.split("/")[1]}`,
      bytes: new Uint8Array() as Uint8Array,
    };
    pictures.push(picture);
    picture.bytes = await image.readAsBuffer();
    return { src: picture.name };
  });
  const { value, messages } = await mammoth.convertToHtml(
    { buffer: Buffer.from(zipSync(parts, { level: 0 })) },
    { convertImage, styleMap: [...PREPARED_STYLES, ...WORD_STYLES] },
  );
  for (const { type, message } of messages)
    if (type === "error" || /w:sym|w:altChunk|w:subDoc/.test(message))
      warnings.push({ code: "dropped", detail: `Part of the document was left out: ${message}.` });

  const page = parseHtml(value);
  numberLists(page);
  plainFootnotes(page);
  select("body", page)?.children.push(...commentsOf(file, main));
  // A picture that is only linked to cannot be read.
  return { text: markdownOf(page).text, pictures: pictures.filter(({ bytes }) => bytes.length > 0), warnings };
}
