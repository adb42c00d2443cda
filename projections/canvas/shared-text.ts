import { fromBase64, toBase64, toHexString } from "lib0/buffer";
import { digest } from "lib0/hash/sha256";
import * as Y from "yjs";

export const TEXT_ROOT = "text";
/** The Yjs client id of a node's first text, and of characters that an undo brings back. */
export const SEED_CLIENT = 0;
/** The Yjs client id under which the bridge writes the text of a `node.updated`. */
export const BRIDGE_CLIENT = 1;

/**
 * After so many updates a version starts over from their merged state, to keep its history short. That costs the length
 * of the state, so a longer one waits for more of them.
 */
const mostUpdatesOn = (state: string): number => Math.max(256, state.length / 64);

export interface StoredText {
  base: string;
  /** A base64 Yjs update that holds the whole text. */
  state: string;
  /** Which actor writes under which Yjs client id. */
  authors: Readonly<Record<number, string>>;
}

/** What the versions that grew from one state share. `doc` holds that state plus `applied`. */
interface DocCache {
  readonly state: string;
  doc?: Y.Doc;
  applied: readonly string[];
}

/**
 * One version of a node's text. Versions are immutable, so an overlay can be thrown away, yet they share one Yjs document:
 * it moves forward for the price of the new updates, and is rebuilt only when a version off its path is read.
 */
export class SharedText {
  readonly base: string;
  readonly authors: StoredText["authors"];
  readonly #cache: DocCache;
  readonly #updates: readonly string[];
  #plain?: string;

  private constructor(base: string, authors: StoredText["authors"], cache: DocCache, updates: readonly string[]) {
    this.base = base;
    this.authors = authors;
    this.#cache = cache;
    this.#updates = updates;
  }

  static from({ base, state, authors }: StoredText): SharedText {
    return new SharedText(base, authors, { state, applied: [] }, []);
  }

  /** The base is known to the author before the creation is confirmed, so a node made offline can be typed in. */
  static seed(proposal: string, text: string): SharedText {
    const doc = new Y.Doc();
    doc.clientID = SEED_CLIENT;
    doc.getText(TEXT_ROOT).insert(0, text);
    const base = toHexString(digest(new TextEncoder().encode(`${proposal}\n${text}`))).slice(0, 16);
    return SharedText.from({ base, state: toBase64(Y.encodeStateAsUpdate(doc)), authors: {} });
  }

  edit(update: string, actor: string): SharedText {
    const isLong = this.#updates.length >= mostUpdatesOn(this.#cache.state);
    if (isLong) return SharedText.from(this.store()).edit(update, actor);
    const clients = [...Y.parseUpdateMeta(fromBase64(update)).to.keys()];
    const unclaimed = clients.filter((client) => client > BRIDGE_CLIENT && !(client in this.authors));
    const claims = Object.fromEntries(unclaimed.map((client) => [client, actor]));
    const authors = unclaimed.length > 0 ? { ...this.authors, ...claims } : this.authors;
    return new SharedText(this.base, authors, this.#cache, [...this.#updates, update]);
  }

  /** The document at this version. Read it at once and never write to it: the next version takes it over. */
  peek(): Y.Doc {
    const cache = this.#cache;
    const onPath = cache.applied.every((update, index) => update === this.#updates[index]);
    const reusable = onPath ? cache.doc : undefined;
    const doc = reusable ?? new Y.Doc();
    const missing = reusable ? this.#updates.slice(cache.applied.length) : [cache.state, ...this.#updates];
    // Should an update throw, the half-changed document must not be used again.
    cache.doc = undefined;
    for (const update of missing) Y.applyUpdate(doc, fromBase64(update));
    cache.doc = doc;
    cache.applied = this.#updates;
    return doc;
  }

  /** A document of the caller's own, to type in. */
  open(): Y.Doc {
    const doc = new Y.Doc();
    Y.applyUpdate(doc, Y.encodeStateAsUpdate(this.peek()));
    return doc;
  }

  store(): StoredText {
    const state = this.#updates.length ? toBase64(Y.encodeStateAsUpdate(this.peek())) : this.#cache.state;
    return { base: this.base, state, authors: this.authors };
  }

  toString(): string {
    this.#plain ??= this.peek().getText(TEXT_ROOT).toString();
    return this.#plain;
  }
}
