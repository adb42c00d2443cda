import { createReadStream, existsSync } from "node:fs";
import { rename, rm } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import type { Bucket } from "../../../events/bucket.ts";
import { whileClaimed } from "../../../events/claims.ts";
import { StorageFault, type Store } from "../../../events/store.ts";
import type { Asset } from "../../../schema/asset.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { notFound, Refused } from "../../../schema/refusal.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { type Bytes, DiskBlobStore, type Received } from "./disk-blob-store.ts";
import { DiskCache } from "./disk-cache.ts";
import jobs from "./jobs.ts";
import { isHeic, sniff } from "./sniff.ts";

/**
 * Files by their SHA-256: in the data folder, or in a bucket with copies in the data folder. Which project may read
 * which is in the log, not here.
 */
export class AssetFiles {
  readonly #store: Store;
  readonly #bucket?: Bucket;
  readonly #disk: DiskBlobStore;
  readonly #cache = new DiskCache();
  readonly #locks = new Map<string, Promise<unknown>>();

  constructor(data: string, store: Store, bucket?: Bucket) {
    this.#store = store;
    this.#bucket = bucket;
    this.#disk = new DiskBlobStore(join(data, bucket ? "cache" : "assets"));
    store.peers?.events.on("removed", ({ hash }) => {
      this.#withLocalLock(hash, () => this.#removeHere(hash)).catch(() => undefined);
    });
  }

  /** Clears what an earlier server left, such as half an upload, or a copy of a file that has since been erased. */
  async tidy(): Promise<void> {
    await rm(this.#bucket ? this.#disk.folder : this.#disk.scratch, { recursive: true, force: true });
  }

  #withLocalLock<Result>(hash: string, work: () => Promise<Result>): Promise<Result> {
    const done = (this.#locks.get(hash) ?? Promise.resolve()).then(work, work).finally(() => {
      if (this.#locks.get(hash) === done) this.#locks.delete(hash);
    });
    this.#locks.set(hash, done);
    return done;
  }

  /**
   * Storing and removing a file exclude each other across servers, or a removal could delete a file that an upload has
   * just stored.
   */
  #withClusterLock<Result>(hash: string, work: () => Promise<Result>): Promise<Result> {
    return this.#withLocalLock(hash, () => whileClaimed(this.#store, `file ${hash}`, work));
  }

  /** Streams the bytes to storage, and calls `record` once they would survive a power cut. */
  put(body: Bytes, record: (asset: Asset) => Promise<Asset>): Promise<Asset> {
    return this.#disk.receive(body, async (file) => {
      const { hash, size, path } = file;
      const asset = { hash, size, ...(await sniff(path)) };
      return this.#withClusterLock(hash, async () => {
        await this.#store.markForDeletion([hash], true);
        await this.#bucket?.put(hash, path);
        await this.#keep(file);
        const recorded = await record(asset).catch(async (error) => {
          // After any other error the log may yet come to name the file, so the next sweep decides.
          if (error instanceof Refused && error.code !== "unavailable") await this.#removeUnheld(hash);
          throw error;
        });
        await this.#store.markForDeletion([hash], false);
        return recorded;
      });
    });
  }

  async #keep(file: Received): Promise<void> {
    await this.#disk.keep(file);
    if (!this.#bucket) return;
    this.#cache.use(file.hash, Date.now(), file.size);
    for (const hash of this.#cache.surplus(Date.now())) await this.#disk.remove(hash);
  }

  /** The bytes as they are stored, unchecked, and without leaving a copy. Nothing if there is no such file. */
  async read(hash: string): Promise<AsyncIterable<Uint8Array> | undefined> {
    if (this.#bucket) return this.#bucket.get(hash);
    return this.#disk.has(hash) ? createReadStream(this.#disk.pathOf(hash)) : undefined;
  }

  /** The file's path on this server's disk. It is fetched from the bucket first if necessary. */
  async originalPathOf(hash: string): Promise<string> {
    if (!this.#disk.has(hash)) await this.#withLocalLock(hash, () => this.#fetch(hash));
    if (this.#bucket) this.#cache.use(hash, Date.now());
    return this.#disk.pathOf(hash);
  }

  /**
   * The path from which to read the file's content. Few programs decode HEIC, so for such a photo it is that of a JPEG
   * copy. A damaged one has none, and whatever reads it reports that.
   */
  async pathOf(hash: string): Promise<string> {
    const original = await this.originalPathOf(hash);
    if (!(await isHeic(original))) return original;
    const convert = (scratch: string): Promise<void> => runInWorker(jobs, "heicToJpeg", [original, scratch]);
    return this.#derive(hash, this.#disk.jpegPathOf(hash), convert).catch(() => original);
  }

  /** Returns `path`, once `write` has made the copy that is kept there. */
  async #derive(hash: string, path: string, write: (scratch: string) => Promise<unknown>): Promise<string> {
    const make = (scratch: string): Promise<void> => write(scratch).then(() => rename(scratch, path));
    await this.#withLocalLock(hash, async () => existsSync(path) || this.#disk.withScratch(make));
    return path;
  }

  async #fetch(hash: string): Promise<void> {
    if (this.#disk.has(hash)) return;
    const body = await this.read(hash);
    if (!body) throw new Refused(notFound(`The file ${hash} has been erased, or is missing from storage.`));
    await this.#disk.receive(body, async (file) => {
      if (file.hash !== hash) throw new StorageFault(`The stored file ${hash} is damaged`);
      await this.#keep(file);
    });
  }

  /** The path of a WebP of the picture, at most `width` wide. It is made on first use. */
  async thumbnail(hash: string, width: number): Promise<string> {
    const source = await this.pathOf(hash);
    const fit = { width, height: 4 * width, fit: "inside", withoutEnlargement: true } as const;
    return this.#derive(hash, this.#disk.pathOf(hash, width), (scratch) =>
      sharp(source, { autoOrient: true, limitInputPixels: LIMITS.imagePixels }).resize(fit).webp().toFile(scratch),
    );
  }

  removeThumbnails(): Promise<void> {
    return this.#disk.removeThumbnails();
  }

  /** Runs `release`, which drops references to these files, and then deletes those that no stream holds. */
  async release(hashes: string[], release: () => Promise<unknown>): Promise<void> {
    await this.#store.markForDeletion(hashes, true);
    await release();
    await this.sweep(hashes);
  }

  /**
   * Deletes those of the files that no stream holds. Without `hashes`, it finishes the deletions that a crash or a
   * fault interrupted.
   */
  async sweep(hashes?: string[]): Promise<void> {
    for (const hash of hashes ?? (await this.#store.filesToDelete())) {
      await this.#withClusterLock(hash, () => this.#removeUnheld(hash));
    }
  }

  async #removeUnheld(hash: string): Promise<void> {
    if ((await this.#store.holdersOf(hash)).length === 0) {
      await this.#bucket?.remove(hash);
      await this.#removeHere(hash);
      this.#store.peers?.publish("removed", hash, { hash });
    }
    await this.#store.markForDeletion([hash], false);
  }

  #removeHere(hash: string): Promise<void> {
    this.#cache.forget(hash);
    return this.#disk.remove(hash);
  }
}
