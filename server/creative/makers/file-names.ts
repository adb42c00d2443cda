import type { AssetFiles } from "../../core/assets/files.ts";
import type { MediaFile } from "../film/ffmpeg.ts";
import type { Source } from "./slots.ts";

export const onDisk = async (files: AssetFiles, { hash, name }: Source): Promise<MediaFile> => ({
  path: await files.pathOf(hash),
  name,
});

/** A title as the start of a file's name. */
export const stemOf = (title: string): string =>
  [
    ...title
      .replace(/\.\w{2,8}$/, "")
      .replace(/[\p{Cc}/\\:*?"<>|]+/gu, " ")
      .trim(),
  ]
    .slice(0, 60)
    .join("")
    .trim() || "untitled";
