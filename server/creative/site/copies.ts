import { openAsBlob } from "node:fs";
import { withoutMetadata } from "../files/film-metadata.ts";
import type { SiteFile } from "./files.ts";

/** A site's file as it leaves the server. A film loses its tags, such as a location or a prompt. */
export async function blobOf(file: SiteFile): Promise<Blob> {
  if ("bytes" in file) return new Blob([Buffer.from(file.bytes)]);
  const blob = await openAsBlob(file.source);
  return /^(?:video|audio)\//.test(file.type) ? withoutMetadata(blob) : blob;
}

export const bytesOf = async (file: SiteFile): Promise<Buffer> => Buffer.from(await (await blobOf(file)).arrayBuffer());
