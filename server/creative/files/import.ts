import type { Asset } from "../../../schema/asset.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import type { Contents } from "../../core/projects/lifecycle.ts";
import { readJsonCanvas } from "../json-canvas/read.ts";
import { readJsonCanvasZip } from "../json-canvas/read-zip.ts";

interface ImportFormat {
  maxBytes: number;
  /** Throws `Refused`, naming the place in the file. `save` stores a file that came inside it. */
  read(file: Uint8Array, save: (bytes: Uint8Array) => Promise<Asset>): Promise<Contents>;
}

export const IMPORTS = {
  "json-canvas": { maxBytes: LIMITS.importBytes, read: readJsonCanvas },
  "json-canvas-zip": { maxBytes: LIMITS.importZipBytes, read: readJsonCanvasZip },
} satisfies Record<string, ImportFormat>;

/** Reads a file and passes its contents to `create`. If either fails, the files that were stored on the way are removed. */
export async function importFile<Result>(
  { read }: ImportFormat,
  file: Uint8Array,
  files: AssetFiles,
  create: (contents: Contents) => Promise<Result>,
): Promise<Result> {
  const stored: string[] = [];
  const save = (bytes: Uint8Array): Promise<Asset> =>
    files.put([bytes], async (asset) => {
      stored.push(asset.hash);
      return asset;
    });
  try {
    return await create(await read(file, save));
  } catch (error) {
    await files.sweep(stored);
    throw error;
  }
}
