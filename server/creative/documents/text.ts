import { decodeBuffer } from "encoding-sniffer";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { DocumentLabel } from "../../agents/plugins/extensions.ts";

/** What was fetched is decoded as a browser would. A file must be UTF-8. */
export function decode(bytes: Buffer, { address, charset }: DocumentLabel): string {
  if (address) return decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: "utf-8" });
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(bytes);
  } catch {
    throw new Refused(invalid("The text is not in UTF-8. Save it again with that encoding."));
  }
}
