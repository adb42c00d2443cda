import { Unzip, UnzipInflate } from "fflate";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";

/** Deflate expands at most about a thousandfold, so one piece cannot cost much. */
const PIECE_BYTES = 16 * 1024;

/**
 * Inflates a zip and discards the bytes to measure it, since the sizes that it declares may be false. Other faults are
 * left for the document's reader to report.
 */
export function assertZipSize(zip: Uint8Array): void {
  let size = 0;
  const unzip = new Unzip((file) => {
    file.ondata = (error, bytes) => {
      if (!error) size += bytes.length;
    };
    if (file.compression === 0 || file.compression === UnzipInflate.compression) file.start();
  });
  unzip.register(UnzipInflate);
  for (let start = 0; start < zip.length; start += PIECE_BYTES) {
    unzip.push(zip.subarray(start, start + PIECE_BYTES));
    if (size > LIMITS.documentBytes) {
      throw new Refused(tooLarge(`A document unpacks to at most ${inMiB(LIMITS.documentBytes)}.`));
    }
  }
}
