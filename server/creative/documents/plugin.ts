import type { Plugin } from "../../agents/plugins/plugin.ts";
import { readDocument } from "./read-document.ts";
import { READERS } from "./readers.ts";
import { fetchPage } from "./web.ts";

/** Reading files and the web into notes. */
export const documentsPlugin: Plugin = {
  name: "documents",
  tools: [readDocument, fetchPage],
  readers: READERS,
};
