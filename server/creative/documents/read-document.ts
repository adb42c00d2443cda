import { readFile } from "node:fs/promises";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { heading, writeMarkdown } from "../../../projections/render/design/markdown.ts";
import { counted } from "../../../projections/values/excerpt.ts";
import { inMiB } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { DocumentLabel, DocumentText } from "../../agents/plugins/extensions.ts";
import { defineMaker } from "../makers/define.ts";
import type { MakeContext } from "../makers/maker.ts";
import { keepPictures } from "./pictures.ts";
import { assertShort, readWith } from "./read.ts";

export const PAGE_OF_TEXT = { width: 420, height: 520 };
const LARGEST = 50 * 1024 * 1024;

type StoredDocument = DocumentLabel & { hash: string; name: string };

const readOne = async (
  { hash, ...label }: StoredDocument,
  { files, registry, signal }: MakeContext,
): Promise<DocumentText> => readWith(registry.readers, await readFile(await files.pathOf(hash)), label, signal);

/** Each stands under its file's name. One that cannot be read does not stop the others. */
async function readSeveral(documents: StoredDocument[], context: MakeContext): Promise<DocumentText> {
  const all: Required<Omit<DocumentText, "title">> = { text: "", pictures: [], warnings: [] };
  for (const [index, document] of documents.entries()) {
    const read = await readOne(document, context).catch((error): DocumentText => {
      if (!(error instanceof Refused)) throw error;
      return { text: "", warnings: [{ code: "failed", detail: error.detail }] };
    });
    let { text } = read;
    for (const { name, bytes } of read.pictures ?? []) {
      all.pictures.push({ name: `${index + 1}-${name}`, bytes });
      text = text.replaceAll(`](${name}`, `](${index + 1}-${name}`);
    }
    all.warnings.push(
      ...(read.warnings ?? []).map(({ code, detail }) => ({ code, detail: `${document.name}: ${detail}` })),
    );
    if (text) all.text += `${writeMarkdown([heading(1, document.name)])}\n\n${text.trim()}\n\n`;
    assertShort(all.text.length, `these have ${all.text.length} by the end of "${document.name}"`);
  }
  if (!all.text) throw new Refused(invalid(all.warnings.map(({ detail }) => detail).join(" ")));
  return { ...all, text: all.text.trimEnd() };
}

export const readDocument = defineMaker({
  name: "read_document",
  description:
    "Read PDF, DOCX, PPTX, XLSX, Markdown, CSV or HTML files into a Markdown note. A scanned page becomes a picture to look_at.",
  family: "native",
  kind: "text",
  slots: {
    file: { kinds: ["file"], about: "The uploaded file" },
    files: { kinds: ["file"], about: "Several, for one note", most: 20 },
  },
  settings: z.object({}),
  prepare(_settings, inputs, { canvas }) {
    const nodes = [...new Set([...inputs.list("file"), ...inputs.list("files")])];
    const documents = nodes.map((node): StoredDocument => {
      const { type = "", size = 0, name = node.title } = assetOf(canvas, node) ?? {};
      if (size > LARGEST)
        throw new Refused(tooLarge(`A document is read up to ${inMiB(LARGEST)}, and "${name}" is larger.`));
      return { hash: inputs.fileOf(node).hash, type, name };
    });
    const [[node], [first, second]] = [nodes, documents];
    if (!node || !first) throw new Refused(invalid("Give a file, or several as files."));
    const title = second ? `${nameOf(node)} and ${counted(nodes.length - 1, "other")}` : nameOf(node);
    return { title, job: second ? documents : first, size: PAGE_OF_TEXT };
  },
  async make(job, context) {
    const {
      text,
      pictures = [],
      warnings,
    } = await (Array.isArray(job) ? readSeveral(job, context) : readOne(job, context));
    const { more, ids } = await keepPictures(pictures, context);
    return { fields: { text }, warnings, told: { result: ids }, more };
  },
});
