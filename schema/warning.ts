import * as z from "zod";

/** The codes of the built-in warnings. A plugin may use its own. */
export type WarningCode =
  /** Part of the input is not in the result. */
  | "dropped"
  /** It is in the result, in a simpler form. */
  | "approximated"
  /** It became a picture, and cannot be edited. */
  | "rasterized"
  /** One part could not be made. The others were. */
  | "failed"
  /** A rebuild and an edit by hand changed the same thing. */
  | "conflict"
  /** What a check found, if it gives no other code. */
  | "check"
  /** Counts the warnings that did not fit in a list. */
  | "more"
  | "missing-file"
  | "missing-font"
  | "missing-glyph"
  | "clipped-text"
  | "overlapping-text"
  | "low-contrast"
  | "tiny-type";

/** Names what a reader, a layout or an export could not keep, or found wrong, in work that it still completed. */
export const Warning = z.strictObject({
  code: z.string().describe('Its kind, such as "dropped" or "low-contrast"'),
  detail: z.string().describe("A whole sentence for the author, which names the part"),
  node: z.string().optional().describe("The id of the node that it is about"),
});
export type Warning = z.infer<typeof Warning>;

/** The response header in which an export lists its warnings, as a JSON array. */
export const WARNINGS_HEADER = "pentimento-warnings";

export const warningsOf = ({ headers }: Response): Warning[] => JSON.parse(headers.get(WARNINGS_HEADER) ?? "[]");
