import { basename } from "node:path";
import { LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { DocumentLabel, DocumentReader, DocumentText } from "../../agents/plugins/extensions.ts";

export const MOST_PICTURES = 100;

export function assertShort(length: number, found = `this has ${length}`): void {
  if (length > LIMITS.textLength)
    throw new Refused(tooLarge(`A node holds at most ${LIMITS.textLength} characters, and ${found}. Split the file.`));
}

/** Reads a file with the first of the readers that accepts it, into text that fits in a node. */
export async function readWith(
  readers: DocumentReader[],
  bytes: Uint8Array,
  label: DocumentLabel,
  signal?: AbortSignal,
): Promise<DocumentText> {
  const reader = readers.find((each) => each.accepts(label));
  if (!reader) {
    const known = readers.map(({ name }) => name).join(", ");
    throw new Refused(invalid(`A file of the type ${label.type} cannot be read. Use one of: ${known}.`));
  }
  const document = await reader.read(bytes, label, signal);
  if (!document.text.trim()) throw new Refused(invalid("There is no text in it."));
  assertShort(document.text.length);
  const { pictures = [], warnings = [] } = document;
  const detail = `Only the first ${MOST_PICTURES} of its ${pictures.length} pictures were taken.`;
  return {
    ...document,
    text: document.text.toWellFormed(),
    ...(pictures.length > MOST_PICTURES && {
      pictures: pictures.slice(0, MOST_PICTURES),
      warnings: [...warnings, { code: "dropped", detail }],
    }),
  };
}

/** What a reply's Content-Type header and its address say of its body. */
export function labelOfPage(contentType: string, address: string): DocumentLabel {
  const type = contentType.split(";")[0]?.trim().toLowerCase() || "text/html";
  const charset = contentType.match(/charset="?([\w-]+)/i)?.[1];
  const known = type.includes("html") ? { type: "text/html" } : { type, name: basename(new URL(address).pathname) };
  return { ...known, charset, address };
}
