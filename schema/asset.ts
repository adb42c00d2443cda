import * as z from "zod";
import { Label, Name, Sha256 } from "./values.ts";

/** The handle of a stored file. Its type is read from its bytes, never taken from the uploader. */
export const Asset = z.strictObject({
  hash: Sha256,
  type: z.string(),
  size: z.int(),
  name: Label.optional(),
  width: z.int().optional(),
  height: z.int().optional(),
  licence: Name.optional().describe("Set by `asset.licensed`: the terms under which it may be trained on"),
});
export type Asset = Readonly<z.infer<typeof Asset>>;

/** The reply to an upload. The caption is not in the log until a node takes it as its text. */
export const UploadedAsset = Asset.extend({
  caption: z.string().optional().describe("From a picture's XMP, IPTC or EXIF metadata"),
});
export type UploadedAsset = Readonly<z.infer<typeof UploadedAsset>>;
