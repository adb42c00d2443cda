import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, existsSync } from "node:fs";
import { mkdir, open, readdir, rename, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";

export const THUMBNAIL_WIDTHS = [128, 512, 1280, 4032] as const;

export const UPLOAD_TOO_LARGE = tooLarge(`An upload is at most ${inMiB(LIMITS.uploadBytes)}.`);

export type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export interface Received {
  path: string;
  hash: string;
  size: number;
}

/** A rename is durable only once its folder is synced. Windows cannot open a folder, and journals the rename. */
export async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

/** Files in a folder, named by their SHA-256, with their thumbnails beside them. */
export class DiskBlobStore {
  readonly folder: string;
  readonly scratch: string;

  constructor(folder: string) {
    this.folder = folder;
    this.scratch = join(folder, "incoming");
  }

  pathOf(hash: string, thumbnailWidth?: number): string {
    return join(this.folder, hash.slice(0, 2), thumbnailWidth ? `${hash}.${thumbnailWidth}.webp` : hash);
  }

  /** Where the JPEG that stands in for a HEIC photo is kept. */
  jpegPathOf(hash: string): string {
    return `${this.pathOf(hash)}.jpeg`;
  }

  has(hash: string): boolean {
    return existsSync(this.pathOf(hash));
  }

  /** Calls `work` with a temporary path, and afterwards deletes any file left there. */
  async withScratch<Result>(work: (path: string) => Promise<Result>): Promise<Result> {
    const path = join(this.scratch, randomUUID());
    await mkdir(this.scratch, { recursive: true });
    return work(path).finally(() => rm(path, { force: true }));
  }

  /** Streams the bytes to a scratch file, which `work` may `keep`. */
  receive<Result>(body: Bytes, work: (file: Received) => Promise<Result>): Promise<Result> {
    const digest = createHash("sha256");
    let size = 0;
    async function* measured(): AsyncGenerator<Uint8Array> {
      for await (const chunk of body) {
        size += chunk.length;
        if (size > LIMITS.uploadBytes) throw new Refused(UPLOAD_TOO_LARGE);
        digest.update(chunk);
        yield chunk;
      }
    }
    return this.withScratch(async (path) => {
      await pipeline(measured, createWriteStream(path, { flush: true }));
      return work({ path, hash: digest.digest("hex"), size });
    });
  }

  async keep({ path, hash }: Received): Promise<void> {
    const place = this.pathOf(hash);
    await mkdir(dirname(place), { recursive: true });
    await rename(path, place);
    for (const folder of [dirname(place), this.folder]) await syncFolder(folder);
  }

  async remove(hash: string): Promise<void> {
    const copies = [this.jpegPathOf(hash), ...THUMBNAIL_WIDTHS.map((width) => this.pathOf(hash, width))];
    await Promise.all([this.pathOf(hash), ...copies].map((path) => rm(path, { force: true })));
  }

  async removeThumbnails(): Promise<void> {
    const names = existsSync(this.folder) ? await readdir(this.folder, { recursive: true }) : [];
    for (const name of names) if (/\.(webp|jpeg)$/.test(name)) await rm(join(this.folder, name), { force: true });
  }
}
