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

const CACHED_LEDGERS = 1_000;

/** Keeps ledgers level with the log, and writes the shared library's stream, in turn with other servers. */
export class Library {
  readonly store: Store;
  /** What is built in or mounted, and so in no stream. */
  readonly #fixed: StrategyLog[];
  /** The least recently used comes first. */
  readonly #ledgers = new Map<string, StrategyLog>();
  #writing: Promise<unknown> = Promise.resolve();

  constructor(store: Store, fixed: StrategyLog[]) {
    this.store = store;
    this.#fixed = fixed;
  }

  async ledger(stream: string): Promise<StrategyLog> {
    const ledger = this.#ledgers.get(stream) ?? emptyStrategyLog(stream);
    this.#ledgers.delete(stream);
    this.#ledgers.set(stream, ledger);
    const [oldest = ""] = this.#ledgers.keys();
    if (this.#ledgers.size > CACHED_LEDGERS) this.#ledgers.delete(oldest);
    for (const stored of await this.store.readStrategyEvents(stream, ledger.seq)) {
      // Another reader may have caught up meanwhile.
      if (stored.seq > ledger.seq) applyToStrategyLog(ledger, decode(stored));
    }
    return ledger;
  }

  async #ledgerAt(stream: string, past: LibraryPosition | Date): Promise<StrategyLog> {
    const isPast = ({ seq, at }: StoredEvent): boolean =>
      past instanceof Date ? Date.parse(at) <= Number(past) : seq <= (past[stream] ?? 0);
    return foldLedger(stream, (await this.store.readStrategyEvents(stream, 0)).filter(isPast).map(decode));
  }

  /** What someone who may read these projects sees. At a point, a stream that it does not name has not begun. */
  async shelf(projects: string[], at?: LibraryPosition | Date): Promise<VisibleLibrary> {
    const streams = [...projects, SHARED].map((id) => (at ? this.#ledgerAt(id, at) : this.ledger(id)));
    return [...(await Promise.all(streams)).filter(({ seq }) => seq > 0), ...this.#fixed];
  }

  /** Appends what `draft` makes of the shared ledger, all or nothing, and returns it. A run passes its claim. */
  publish(actor: string, draft: (shared: StrategyLog) => Payload[], claim?: Claim): Promise<Payload[]> {
    const write = async (): Promise<Payload[]> => {
      const stream = await this.store.stream(SHARED);
      const payloads = draft(await this.ledger(SHARED));
      if (payloads.length === 0) return payloads;
      await withClaim(this.store, claim, async (store) => {
        if (stream) await extendStream(store, stream, actor, payloads);
        else await beginStream(store, { id: SHARED, kind: "library", actor, payloads });
      });
      return payloads;
    };
    const inTurn = (): Promise<Payload[]> => whileClaimed(this.store, "shared library", write);
    const written = this.#writing.then(inTurn, inTurn);
    this.#writing = written;
    return written;
  }
}
