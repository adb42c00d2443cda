import { pptxReader } from "../../server/creative/deck/import-deck.ts";
import { labelOfPage, readWith } from "../../server/creative/documents/read.ts";
import { READERS } from "../../server/creative/documents/readers.ts";

/** A file, and a fetched page, as the built-in readers read them. */
export const readDocument = (bytes, label) => readWith([...READERS, pptxReader], bytes, label);
export const readPage = (bytes, type, address) => readDocument(bytes, labelOfPage(type, address));
