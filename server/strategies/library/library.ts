import { whileClaimed, withClaim } from "../../../events/claims.ts";
import type { Claim } from "../../../events/peers.ts";
import { decode } from "../../../events/read.ts";
import type { Store, StoredEvent } from "../../../events/store.ts";
import { beginStream, extendStream } from "../../../events/streams.ts";
import type { VisibleLibrary } from "../../../projections/strategies/statistics.ts";
import {
  applyToStrategyLog,
  emptyStrategyLog,
  foldLedger,
  type StrategyLog,
} from "../../../projections/strategies/strategy-log.ts";
import type { Payload } from "../../../schema/events.ts";
import { SHARED } from "../../../schema/evidence.ts";
import type { LibraryPosition } from "../../../schema/library-api.ts";

const CACHED_LOGS = 1_000;

/**
 * Caches each stream's strategy log and keeps it up to date. Writes to the shared library's stream are serialized
 * across servers.
 */
export class Library {
  readonly store: Store;
  /** What is built in or mounted, and so in no stream. */
  readonly #fixed: StrategyLog[];
  /** The least recently used comes first. An erasure changes a stream's `clientId`, and its log is then read again. */
  readonly #logs = new Map<string, { log: StrategyLog; clientId?: number }>();
  #writing: Promise<unknown> = Promise.resolve();

  constructor(store: Store, fixed: StrategyLog[]) {
    this.store = store;
    this.#fixed = fixed;
  }

  async logOf(stream: string): Promise<StrategyLog> {
    const { clientId } = (await this.store.stream(stream)) ?? {};
    const cached = this.#logs.get(stream);
    const log = cached && cached.clientId === clientId ? cached.log : emptyStrategyLog(stream);
    this.#logs.delete(stream);
    this.#logs.set(stream, { log, clientId });
    const [oldest = ""] = this.#logs.keys();
    if (this.#logs.size > CACHED_LOGS) this.#logs.delete(oldest);
    for (const stored of await this.store.readStrategyEvents(stream, log.seq)) {
      // Another reader may have caught up meanwhile.
      if (stored.seq > log.seq) applyToStrategyLog(log, decode(stored));
    }
    return log;
  }

  async #logBetween(stream: string, since = 0, past?: LibraryPosition | Date): Promise<StrategyLog> {
    const isPast = ({ seq, at }: StoredEvent): boolean =>
      !past || (past instanceof Date ? Date.parse(at) <= Number(past) : seq <= (past[stream] ?? 0));
    return foldLedger(stream, (await this.store.readStrategyEvents(stream, since)).filter(isPast).map(decode));
  }

  /**
   * The library as seen by someone who may read these projects. With a position `at`, a stream that it does not name
   * counts as empty. `since` has, by project, the event at which the reader's history begins.
   */
  async visibleFrom(
    projects: string[],
    at?: LibraryPosition | Date,
    since: Record<string, number | undefined> = {},
  ): Promise<VisibleLibrary> {
    const streams = [...projects, SHARED].map((id) =>
      at || since[id] ? this.#logBetween(id, since[id], at) : this.logOf(id),
    );
    return [...(await Promise.all(streams)).filter(({ seq }) => seq > 0), ...this.#fixed];
  }

  /**
   * Appends the events that `draft` returns to the shared library, all or nothing, and returns them. A run passes its
   * claim.
   */
  publish(actor: string, draft: (shared: StrategyLog) => Payload[], claim?: Claim): Promise<Payload[]> {
    const write = async (): Promise<Payload[]> => {
      const stream = await this.store.stream(SHARED);
      const payloads = draft(await this.logOf(SHARED));
      if (payloads.length === 0) return payloads;
      await withClaim(this.store, claim, async (store) => {
        if (stream) await extendStream(store, stream, actor, payloads);
        else await beginStream(store, { id: SHARED, kind: "library", actor, payloads });
      });
      return payloads;
    };
    const writeExclusively = (): Promise<Payload[]> => whileClaimed(this.store, "shared library", write);
    const written = this.#writing.then(writeExclusively, writeExclusively);
    this.#writing = written;
    return written;
  }
}
