import { hash as digest } from "node:crypto";
import { replay } from "../../../events/replay.ts";
import type { Store } from "../../../events/store.ts";
import { removeErased } from "../../../projections/canvas/erased.ts";
import type { Publication } from "../../../schema/publication.ts";
import type { Room } from "../../core/bridge/room.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { gatherWork } from "./gather.ts";
import jobs from "./jobs.ts";
import type { MakeFile, PublishedContents, PublishedFile, PublishingContext, Work } from "./work.ts";

const MOST_EDITIONS = 64;
const MOST_BYTES = 256 * 1024 ** 2;

/** Keeps the promise that `make` gives, unless it fails. */
function remembered<Value>(
  cache: Map<string, Promise<Value>>,
  key: string,
  make: () => Promise<Value>,
): Promise<Value> {
  const known = cache.get(key);
  if (known) return known;
  const made = make();
  cache.set(key, made);
  made.catch(() => cache.get(key) === made && cache.delete(key));
  return made;
}

/** One node at one version. Its files are made when they are first asked for, and once however many ask. */
export class Edition {
  readonly work: Work;
  /** The project's files that it is made from. */
  readonly assets: string[];
  /** How much it holds in memory, as far as it has been served. */
  bytes = 0;
  readonly #context: PublishingContext;
  readonly #contents = new Map<string, Promise<PublishedContents>>();
  readonly #files = new Map<string, Promise<PublishedFile & { tag: string }>>();

  constructor(work: Work, assets: string[], context: PublishingContext) {
    this.work = work;
    this.assets = assets;
    this.#context = context;
  }

  contents(): Promise<PublishedContents> {
    return remembered(this.#contents, "", () => this.work.build(this.#context));
  }

  /** `tag` identifies the file's content. */
  file(key: string, make: MakeFile): Promise<PublishedFile & { tag: string }> {
    return remembered(this.#files, key, async () => {
      const file = await make();
      if ("bytes" in file) this.bytes += file.bytes.length;
      return { ...file, tag: "bytes" in file ? digest("sha256", file.bytes) : file.asset };
    });
  }

  preview(title: string): Promise<PublishedFile & { tag: string }> {
    return this.file(`preview of ${title}`, async () => {
      // A page that hangs or a film that cannot be decoded still gets a card with its title.
      const cover = await (await this.contents()).cover().catch(() => undefined);
      const bytes = await runInWorker(jobs, "previewPicture", [title, cover], this.#context.signal);
      return { type: "image/jpeg", bytes };
    });
  }
}

/** The editions that this server has lately served. They come from the log alone, so any server can make any of them. */
export class Editions {
  readonly #store: Store;
  readonly #closing = new AbortController();
  readonly #context: PublishingContext;
  readonly #opening = new Map<string, Promise<Edition>>();
  /** Least recently used first. */
  readonly #used = new Map<string, Edition>();

  constructor(store: Store, context: Omit<PublishingContext, "signal">) {
    this.#store = store;
    this.#context = { ...context, signal: this.#closing.signal };
  }

  async of(room: Room, pin: Pick<Publication, "node" | "version">): Promise<Edition> {
    // The client id changes when an erasure rewrites the history.
    const key = JSON.stringify([room.id, room.clientId, pin.node, pin.version]);
    if (this.#used.get(key)?.assets.some((hash) => !room.canvas.assets.has(hash))) this.#drop(key);
    const edition = await remembered(this.#opening, key, () => this.#open(room, pin));
    this.#used.delete(key);
    let bytes = edition.bytes;
    for (const [index, [older, { bytes: more }]] of [...this.#used].reverse().entries()) {
      bytes += more;
      if (index + 1 >= MOST_EDITIONS || bytes > MOST_BYTES) this.#drop(older);
    }
    this.#used.set(key, edition);
    return edition;
  }

  /** A file or a node that has been erased from the project is gone from its earlier versions too. */
  async #open(room: Room, { node, version }: Pick<Publication, "node" | "version">): Promise<Edition> {
    const canvas = await replay(this.#store, room.id, version);
    for (const hash of [...canvas.assets.keys()]) if (!room.canvas.assets.has(hash)) canvas.assets.delete(hash);
    for (const target of room.canvas.project.erased ?? []) removeErased(canvas, target);
    const work = gatherWork(canvas, node);
    const named = JSON.stringify(work.source).match(/[0-9a-f]{64}/g) ?? [];
    const assets = [...new Set(named)].filter((hash) => canvas.assets.has(hash));
    return new Edition(work, assets, this.#context);
  }

  #drop(key: string): void {
    this.#used.delete(key);
    this.#opening.delete(key);
  }

  close(): void {
    this.#closing.abort();
  }
}
