import * as z from "zod";

export const WarningCode = z.enum([
  /** Part of the input is not in the result. */
  "dropped",
  /** It is in the result, in a simpler form. */
  "approximated",
  /** It became a picture, and cannot be edited. */
  "rasterized",
  /** One part could not be made. The others were. */
  "failed",
  "missing-file",
  "missing-font",
  "missing-glyph",
  "clipped-text",
  "overlapping-text",
  "low-contrast",
  "tiny-type",
]);
export type WarningCode = z.infer<typeof WarningCode>;

/** Names what a reader, a layout or an export could not keep, or found wrong, in work that it still completed. */
export const Warning = z.strictObject({
  code: WarningCode,
  /** A whole sentence for the author, which names the part. */
  message: z.string(),
  /** The id of the node that it is about. */
  node: z.string().optional(),
});
export type Warning = z.infer<typeof Warning>;

/** The response header in which an export lists its warnings, as a JSON array. */
export const WARNINGS_HEADER = "pentimento-warnings";
