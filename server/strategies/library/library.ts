import type { Claim } from "../../../events/peers.ts";
import { decode } from "../../../events/read.ts";
import type { Store, StoredEvent } from "../../../events/store.ts";
import { beginStream, extendStream } from "../../../events/streams.ts";
import type { Shelf } from "../../../projections/strategies/statistics.ts";
import { applyToLedger, emptyLedger, foldLedger, type Ledger } from "../../../projections/strategies/strategy-log.ts";
import type { Payload } from "../../../schema/events.ts";
import { SHARED } from "../../../schema/evidence.ts";
import type { Point } from "../../../schema/library-api.ts";
import { under, whileClaimed } from "../../core/storage/claims.ts";

const CACHED_LEDGERS = 1_000;

/** Keeps ledgers level with the log, and writes the shared library's stream, in turn with other servers. */
export class Library {
  readonly #store: Store;
  /** What is built in or mounted, and so in no stream. */
  readonly #fixed: Ledger[];
  /** The least recently used comes first. */
  readonly #ledgers = new Map<string, Ledger>();
  #writing: Promise<unknown> = Promise.resolve();

  constructor(store: Store, fixed: Ledger[]) {
    this.#store = store;
    this.#fixed = fixed;
  }

  async ledger(stream: string): Promise<Ledger> {
    const ledger = this.#ledgers.get(stream) ?? emptyLedger(stream);
    this.#ledgers.delete(stream);
    this.#ledgers.set(stream, ledger);
    const [oldest = ""] = this.#ledgers.keys();
    if (this.#ledgers.size > CACHED_LEDGERS) this.#ledgers.delete(oldest);
    for (const stored of await this.#store.readLedger(stream, ledger.seq)) {
      // Another reader may have caught up meanwhile.
      if (stored.seq > ledger.seq) applyToLedger(ledger, decode(stored));
    }
    return ledger;
  }

  async #ledgerAt(stream: string, past: Point | Date): Promise<Ledger> {
    const isPast = ({ seq, at }: StoredEvent): boolean =>
      past instanceof Date ? Date.parse(at) <= Number(past) : seq <= (past[stream] ?? 0);
    return foldLedger(stream, (await this.#store.readLedger(stream, 0)).filter(isPast).map(decode));
  }

  /** What someone who may read these projects sees. At a point, a stream that it does not name has not begun. */
  async shelf(projects: string[], at?: Point | Date): Promise<Shelf> {
    const streams = [...projects, SHARED].map((id) => (at ? this.#ledgerAt(id, at) : this.ledger(id)));
    return [...(await Promise.all(streams)).filter(({ seq }) => seq > 0), ...this.#fixed];
  }

  /** Appends what `draft` makes of the shared ledger, all or nothing, and returns it. A run passes its claim. */
  publish(actor: string, draft: (shared: Ledger) => Payload[], claim?: Claim): Promise<Payload[]> {
    const write = async (): Promise<Payload[]> => {
      const stream = await this.#store.stream(SHARED);
      const payloads = draft(await this.ledger(SHARED));
      if (payloads.length === 0) return payloads;
      await under(this.#store, claim, async (store) => {
        if (stream) await extendStream(store, stream, actor, payloads);
        else await beginStream(store, { id: SHARED, kind: "library", actor, payloads });
      });
      return payloads;
    };
    const inTurn = (): Promise<Payload[]> => whileClaimed(this.#store, "shared library", write);
    const written = this.#writing.then(inTurn, inTurn);
    this.#writing = written;
    return written;
  }
}
