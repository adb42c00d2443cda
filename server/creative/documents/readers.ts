import { invalid, Refused } from "../../../schema/refusal.ts";
import type { DocumentLabel, DocumentReader } from "../../agents/plugins/extensions.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import type { DocumentKind } from "./convert.ts";
import jobs from "./jobs.ts";

const reader = (name: string, kind: DocumentKind, types: RegExp, extensions: RegExp): DocumentReader => ({
  name,
  accepts: (label) => types.test(label.type) || extensions.test(label.name ?? ""),
  read: (bytes, label, signal) => runInWorker(jobs, "convert", [kind, bytes, label], signal),
});

const docx = reader("DOCX", "docx", /wordprocessingml\.document$/, /\.docx$/i);

/** Word's old format, and any document with a password, is an OLE compound file. */
const isCompound = ({ type, name = "" }: DocumentLabel): boolean =>
  type === "application/x-cfb" && /\.docx?$/i.test(name);

export const READERS: DocumentReader[] = [
  reader("PDF", "pdf", /^application\/pdf$/, /\.pdf$/i),
  {
    name: docx.name,
    accepts: (label) => isCompound(label) || docx.accepts(label),
    read(bytes, label, signal) {
      if (!isCompound(label)) return docx.read(bytes, label, signal);
      throw new Refused(
        invalid(`"${label.name}" is protected by a password, or in Word's old format. Save it as a plain DOCX.`),
      );
    },
  },
  reader("XLSX", "xlsx", /spreadsheetml\.sheet$/, /\.xls[xm]?$/i),
  reader("CSV", "csv", /^text\/csv$/, /\.[ct]sv$/i),
  reader("HTML", "html", /^text\/html$/, /\.html?$/i),
  reader("Markdown or plain text", "text", /^text\/|json$|xml$/, /\.(?:md|markdown|txt|fountain)$/i),
];
