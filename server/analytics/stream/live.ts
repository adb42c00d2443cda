import type { Logger } from "pino";
import type { Store, Stream } from "../../../events/store.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Member } from "../../../schema/member.ts";
import { Refused } from "../../../schema/refusal.ts";
import { type Subscription, Topic } from "../../../schema/stream.ts";
import type { Identity } from "../../core/accounts/tokens.ts";
import { readerOf } from "../../core/projects/directory.ts";
import { bodyOf } from "../../platform/streamed-body.ts";
import { type RecordBatch, Tail } from "./tail.ts";

/** Only an event's last record carries the id to resume from, so a cut between its records loses none of them. */
function framesOf({ records }: RecordBatch): string {
  const frames = records.map(({ topic, seq, record }, index) => {
    const next = records[index + 1];
    const isLast = next?.seq !== seq || next.record.subject !== record.subject;
    return `event: ${topic}\n${isLast ? `id: ${record.subject}:${seq}\n` : ""}data: ${JSON.stringify(record)}\n\n`;
  });
  // A comment keeps proxies from closing a quiet connection.
  return frames.join("") || ":\n\n";
}

export interface Subscriber {
  identity: Identity;
  /** Throws once the token is no longer good. */
  confirm(): Promise<unknown>;
}

/** The relay's records as server-sent events, for those who have no Kafka. */
export class LiveStreams {
  readonly #store: Store;
  readonly #log: Logger;
  readonly #open = new Map<AbortController, string>();

  constructor(store: Store, log: Logger) {
    this.#store = store;
    this.#log = log;
  }

  get size(): number {
    return this.#open.size;
  }

  async *#frames(subscriber: Subscriber, subscription: Subscription, stop: AbortController): AsyncGenerator<string> {
    const { account, project: scope } = subscriber.identity;
    const { topics = Topic.options, projects = scope === null ? undefined : [scope], after = {} } = subscription;
    const wanted = projects && new Set(projects);
    const positions = projects?.map((id) => [id, Object.hasOwn(after, id) ? (after[id] ?? 0) : 0] as const);
    const readerOfStream = async ({ id, kind }: Stream): Promise<Member | undefined> =>
      kind === "project" && (wanted?.has(id) ?? true) ? readerOf(this.#store, id, account) : undefined;
    const tail = new Tail(this.#store, {
      after: new Map(positions ?? Object.entries(after)),
      topics: [...new Set(topics)],
      readerOf: readerOfStream,
      onFault: (stream, err) => this.#log.warn({ err, stream }, "A stream could not be read"),
      signal: stop.signal,
    });
    try {
      for await (const batch of tail.batches()) {
        await subscriber.confirm();
        yield framesOf(batch);
        for (const [id, seq] of batch.reached) if (seq === null) wanted?.delete(id);
        if (wanted?.size === 0) return;
      }
    } catch (err) {
      // The client reconnects, and gets the refusal then.
      if (!(err instanceof Refused || stop.signal.aborted)) this.#log.error({ err }, "A live stream failed");
    } finally {
      stop.abort();
    }
  }

  /** The caller has checked that the subscriber may read the projects that it names. */
  respond(subscriber: Subscriber, subscription: Subscription, gone: AbortSignal): Response {
    const { account } = subscriber.identity;
    if ([...this.#open.values()].filter((each) => each === account).length >= LIMITS.liveStreamsPerAccount) {
      const detail = `An account has at most ${LIMITS.liveStreamsPerAccount} streams open. One can follow many projects.`;
      throw new Refused({ code: "rate_limited", detail });
    }
    const stop = new AbortController();
    const frames = this.#frames(subscriber, subscription, stop);
    this.#open.set(stop, account);
    stop.signal.addEventListener("abort", () => {
      this.#open.delete(stop);
      frames.return(undefined);
    });
    if (gone.aborted) stop.abort();
    gone.addEventListener("abort", () => stop.abort());
    const headers = { "content-type": "text/event-stream", "cache-control": "no-store", "x-accel-buffering": "no" };
    return new Response(bodyOf(frames), { headers });
  }

  close(): void {
    for (const stop of this.#open.keys()) stop.abort();
  }
}
