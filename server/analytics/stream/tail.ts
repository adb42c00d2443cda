import { setTimeout } from "node:timers/promises";
import { yieldToEventLoop } from "../../../events/event-loop.ts";
import type { Store, Stream } from "../../../events/store.ts";
import type { Member } from "../../../schema/member.ts";
import type { Topic } from "../../../schema/stream.ts";
import { Feed } from "./feed.ts";
import { goneRecord, type Outgoing } from "./records.ts";

const POLL_MS = 5_000;
/** Lets a few commits gather, so that a busy project is not read once for each. */
const GATHER_MS = 20;
/** A feed holds a fold of its stream, so only this many catch up at once, and a quiet one is dropped. */
const CATCHING_UP = 16;
const QUIET_MS = 600_000;
const BATCH_RECORDS = 1_000;

export interface RecordBatch {
  records: Outgoing[];
  /** How far each stream has got with these records. Null for one that is gone. */
  reached: Map<string, number | null>;
}

export interface TailOptions {
  after: ReadonlyMap<string, number>;
  topics: readonly Topic[];
  /**
   * The member whose permissions apply to the stream, or undefined to skip it. It is called before each page, once the
   * page's end is fixed.
   */
  readerOf(stream: Stream): Promise<Member | undefined> | Member | undefined;
  /** A stream that cannot be read must not hold up the others. It is tried again at each poll. */
  onFault(stream: string, error: unknown): void;
  signal: AbortSignal;
}

/** Follows many streams, each in order. Nothing is read ahead, so a slow reader costs no memory. */
export class Tail {
  readonly #store: Store;
  readonly #options: TailOptions;
  readonly #positions: Map<string, number>;
  readonly #feeds = new Map<string, Feed>();
  /** For each stream that this reader may not see, its head when that was last checked. */
  readonly #closed = new Map<string, number>();
  /** Streams that may have new events, and those that are being read. */
  readonly #due = new Set<string>();
  readonly #reading = new Set<string>();
  #sleep = new AbortController();

  constructor(store: Store, options: TailOptions) {
    this.#store = store;
    this.#options = options;
    this.#positions = new Map(options.after);
  }

  async #poll(): Promise<void> {
    const streams = new Map((await this.#store.streams()).map((stream) => [stream.id, stream]));
    for (const id of this.#positions.keys()) if (!streams.has(id)) this.#due.add(id);
    for (const { id, head, updatedAt } of streams.values()) {
      const isRead = head <= (this.#positions.get(id) ?? this.#closed.get(id) ?? 0);
      if (!isRead) this.#due.add(id);
      else this.#dropIfQuiet(id, updatedAt);
    }
  }

  #dropIfQuiet(id: string, updatedAt: string): void {
    if (Date.parse(updatedAt) < Date.now() - QUIET_MS) this.#feeds.delete(id);
  }

  /** Adds the stream's next page to the batch, and says whether there is more. */
  async #read(id: string, { records, reached }: RecordBatch): Promise<boolean> {
    const { topics, readerOf } = this.#options;
    const position = this.#positions.get(id);
    const stream = await this.#store.stream(id);
    const reader = stream && (await readerOf(stream));
    if (!stream || !reader) {
      if (stream) this.#closed.set(id, stream.head);
      if (position === undefined) return false;
      records.push(...topics.map((topic) => goneRecord(id, position, topic)));
      reached.set(id, null);
      this.#positions.delete(id);
      this.#feeds.delete(id);
      return false;
    }
    if (stream.head <= (position ?? 0)) return false;
    // A feed keeps earlier steps, to send them again with late feedback. After an erasure it has to read them afresh.
    const kept = this.#feeds.get(id);
    const feed =
      kept?.clientId === stream.clientId ? kept : await Feed.open(this.#store, stream, position ?? 0, topics);
    this.#feeds.set(id, feed);
    for (const record of await feed.next(stream.head, reader)) records.push(record);
    if (feed.seq > (position ?? 0)) {
      this.#positions.set(id, feed.seq);
      reached.set(id, feed.seq);
    }
    if (feed.seq === stream.head) this.#dropIfQuiet(id, stream.updatedAt);
    return feed.seq < stream.head;
  }

  async #nextBatch(): Promise<RecordBatch> {
    for (const id of this.#due) {
      if (this.#reading.size >= CATCHING_UP) break;
      if (this.#reading.has(id)) continue;
      this.#due.delete(id);
      this.#reading.add(id);
    }
    const batch: RecordBatch = { records: [], reached: new Map() };
    for (const id of [...this.#reading]) {
      if (batch.records.length >= BATCH_RECORDS) break;
      const hasMore = await this.#read(id, batch).catch((error) => {
        this.#feeds.delete(id);
        this.#options.onFault(id, error);
      });
      // Move the stream to the end of the queue.
      this.#reading.delete(id);
      if (hasMore) this.#reading.add(id);
    }
    return batch;
  }

  /** Ends when the signal is aborted. While there is no news, an empty batch follows each poll. */
  async *batches(): AsyncGenerator<RecordBatch> {
    const { signal } = this.#options;
    const wake = (): void => this.#sleep.abort(null);
    const unwatch = this.#store.watch((id) => {
      this.#due.add(id);
      wake();
    });
    signal.addEventListener("abort", wake);
    try {
      for (let pollAt = 0; !signal.aborted; ) {
        if (performance.now() >= pollAt) {
          await this.#poll();
          pollAt = performance.now() + POLL_MS;
        }
        yield await this.#nextBatch();
        await yieldToEventLoop();
        if (this.#reading.size + this.#due.size > 0 || signal.aborted) continue;
        this.#sleep = new AbortController();
        await setTimeout(Math.max(1, pollAt - performance.now()), null, { signal: this.#sleep.signal }).catch(() =>
          setTimeout(GATHER_MS),
        );
      }
    } finally {
      signal.removeEventListener("abort", wake);
      unwatch();
    }
  }
}
