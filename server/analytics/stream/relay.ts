import { once } from "node:events";
import { Readable } from "node:stream";
import { setTimeout } from "node:timers/promises";
import type { Logger } from "pino";
import { inheritedBy } from "../../../events/read.ts";
import type { Store, Stream } from "../../../events/store.ts";
import type { Member } from "../../../schema/member.ts";
import { invalid, messageOf, notFound, Refused } from "../../../schema/refusal.ts";
import { type Backfill, type RelayStatus, Topic } from "../../../schema/stream.ts";
import { Cursors, RELAY_JOB, STANDBY_MS } from "./cursors.ts";
import { KafkaSink } from "./kafka.ts";
import type { KafkaSettings } from "./kafka-messages.ts";
import { type RecordBatch, Tail } from "./tail.ts";

/** How long a backfill waits for another server to release the relay's claim. */
const HANDOVER_MS = 30_000;
const [FIRST_RETRY_MS, LAST_RETRY_MS] = [100, 5_000];

/** A topic's readers are unknown, so they get what any member may read: nothing refused, and no account's stream. */
const AUDIENCE: Member = { actor: "kafka", name: "Kafka", kind: "agent", role: "viewer" };
const isPublished = ({ kind }: Stream): boolean => kind === "project" || kind === "library";

/**
 * Publishes the log to Kafka from stored cursors, in order and at least once. No commit ever waits for it. Of several
 * servers one publishes, and the others stand by.
 */
export class Relay {
  readonly #store: Store;
  readonly #settings: KafkaSettings;
  readonly #log: Logger;
  readonly #cursors: Cursors;
  readonly #counts = { published: 0, oversized: 0, failures: 0 };
  /** Why a stream cannot be read. The empty key is for the broker. */
  readonly #faults = new Map<string, string>();
  #sink?: KafkaSink;
  #stop = new AbortController();
  #running = Promise.resolve();
  #closed = false;

  constructor(store: Store, settings: KafkaSettings, log: Logger) {
    this.#store = store;
    this.#settings = settings;
    this.#log = log;
    this.#cursors = new Cursors(store);
  }

  start(): void {
    this.#restart(async () => {});
    this.#store.peers?.events.on("wanted", ({ job }) => {
      if (job === RELAY_JOB && this.#cursors.held) this.#restart(() => this.#handOver()).catch(() => undefined);
    });
  }

  async #handOver(): Promise<void> {
    const { held } = this.#cursors;
    if (!held) return;
    await this.#disconnect();
    await this.#cursors.save().finally(held.release);
    await setTimeout(STANDBY_MS);
  }

  /** Does `work` while nothing is being published, and then goes on from the cursors. */
  #restart(work: () => Promise<void>): Promise<void> {
    this.#stop.abort();
    this.#stop = new AbortController();
    const { signal } = this.#stop;
    const done = this.#running.then(work);
    const run = async (): Promise<void> => {
      if (!this.#closed) await this.#retry(() => this.#follow(signal), signal);
    };
    this.#running = done.then(run, run);
    return done;
  }

  #fail(key: string, err: unknown): void {
    this.#counts.failures++;
    if (!this.#faults.has(key)) this.#log.warn({ err, stream: key || undefined }, "The relay is held up");
    this.#faults.set(key, `${key && `Stream ${key}: `}${messageOf(err)}`);
  }

  /**
   * Retries `work` with backoff until it succeeds. An abort returns at once, even while a request to the broker hangs.
   */
  async #retry(work: () => Promise<void>, signal: AbortSignal): Promise<void> {
    const tried = new AbortController();
    const stopped = once(signal, "abort", { signal: tried.signal }).catch(() => undefined);
    for (let wait = FIRST_RETRY_MS; !signal.aborted; wait = Math.min(2 * wait, LAST_RETRY_MS)) {
      try {
        await Promise.race([work(), stopped]);
        break;
      } catch (error) {
        this.#fail("", error);
        await this.#disconnect();
        await setTimeout(wait, null, { signal }).catch(() => undefined);
      }
    }
    tried.abort(null);
  }

  async #disconnect(): Promise<void> {
    const sink = this.#sink;
    this.#sink = undefined;
    await sink?.close();
  }

  async #publish({ records }: RecordBatch): Promise<void> {
    const sink = this.#sink ?? new KafkaSink(this.#settings);
    if (sink !== this.#sink) {
      this.#sink = sink;
      await sink.connect();
    }
    if (records.length > 0) await this.#cursors.confirm();
    for (const topic of Topic.options) {
      const ofTopic = records.filter((record) => record.topic === topic);
      const oversized = await sink.send(topic, ofTopic);
      this.#counts.oversized += oversized;
      this.#counts.published += ofTopic.length;
    }
    if (this.#faults.delete("")) this.#log.info("The relay is publishing again");
  }

  async #follow(stop: AbortSignal): Promise<void> {
    while (!stop.aborted) {
      // A server that stands by has nothing to report.
      if (!this.#cursors.held) this.#faults.clear();
      const held = await this.#cursors.take(stop);
      if (!held) return;
      await this.#relay(AbortSignal.any([stop, held.lost]));
    }
  }

  async #relay(signal: AbortSignal): Promise<void> {
    const tail = new Tail(this.#store, {
      after: this.#cursors.positions,
      topics: Topic.options,
      readerOf: (stream) => (isPublished(stream) ? AUDIENCE : undefined),
      onFault: (stream, error) => this.#fail(stream, error),
      signal,
    });
    // The next batch is read while the broker takes this one.
    const batches: AsyncIterable<RecordBatch> = Readable.from(tail.batches(), { highWaterMark: 1 });
    for await (const batch of batches) {
      await this.#retry(() => this.#publish(batch), signal);
      if (signal.aborted) return;
      for (const [stream, seq] of batch.reached) {
        this.#cursors.move(stream, seq);
        this.#faults.delete(stream);
      }
      await this.#cursors.save({ onlyIfDue: true });
    }
  }

  /** Publishes history again, with the ids that it had before. A cursor never moves forwards, so nothing is skipped. */
  async backfill({ project, after }: Backfill): Promise<void> {
    if (project === undefined && after !== undefined) {
      throw new Refused(invalid("after: each project has its own seq, so name the project too."));
    }
    const stream = project === undefined ? undefined : await this.#store.stream(project);
    if (project !== undefined && !(stream && isPublished(stream))) {
      throw new Refused(notFound(`There is no project "${project}".`));
    }
    await this.#restart(async () => {
      // The connection may be half made, or have a request in flight.
      await this.#disconnect();
      if (!(await this.#cursors.take(AbortSignal.timeout(HANDOVER_MS), { insist: true }))) {
        throw new Refused({ code: "unavailable", detail: "The server that runs the relay did not answer. Try again." });
      }
      for (const [id, seq] of this.#cursors.positions) {
        if ((project ?? id) === id) this.#cursors.move(id, Math.min(seq, after ?? 0));
      }
      await this.#cursors.save();
    });
  }

  async status(): Promise<RelayStatus> {
    const cursors = await this.#cursors.current();
    let [lag, oldest] = [0, Infinity];
    for (const { id, head } of (await this.#store.streams()).filter(isPublished)) {
      const cursor = cursors.get(id) || (await inheritedBy(this.#store, id));
      const [next] = cursor < head ? await this.#store.read(id, cursor, 1) : [];
      if (next) [lag, oldest] = [lag + head - cursor, Math.min(oldest, Date.parse(next.at))];
    }
    const [error = null] = this.#faults.values();
    return { lag, lagSeconds: Math.max(0, Date.now() - oldest) / 1_000, ...this.#counts, error };
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#restart(() => this.#cursors.save()).catch((err) =>
      this.#log.warn({ err }, "The relay's place was not saved"),
    );
    await this.#disconnect();
  }
}
