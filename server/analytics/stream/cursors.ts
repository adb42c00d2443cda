import { setTimeout } from "node:timers/promises";
import { claim, withClaim } from "../../../events/claims.ts";
import type { Claim } from "../../../events/peers.ts";
import type { Store } from "../../../events/store.ts";

export const RELAY_JOB = "relay";

/**
 * Each save syncs the disk and delays commits, so saves are spaced out. After a crash, unsaved progress is only sent
 * again.
 */
const SAVE_MS = 1_000;
/** How often a standby server tries to claim the relay. */
export const STANDBY_MS = 1_000;
const INSIST_MS = 100;

/** How far each stream has been published. Only the server that holds the relay's claim moves the cursors. */
export class Cursors {
  /** The seq that the broker has acknowledged for each stream. It is stale unless this server holds the claim. */
  positions = new Map<string, number>();
  readonly #store: Store;
  readonly #unsaved = new Map<string, number | null>();
  #claim?: Claim;
  #savedAt = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  get held(): Claim | undefined {
    return this.#claim?.lost.aborted ? undefined : this.#claim;
  }

  /** Waits for the claim, or until the signal aborts. With `insist`, it asks the current owner to release it. */
  async take(signal: AbortSignal, { insist = false } = {}): Promise<Claim | undefined> {
    while (!this.held && !signal.aborted) {
      const won = await claim(this.#store, RELAY_JOB);
      if (won) await this.#load(won);
      else {
        if (insist) this.#store.peers?.publish("wanted", RELAY_JOB, { job: RELAY_JOB });
        await setTimeout(insist ? INSIST_MS : STANDBY_MS, null, { signal }).catch(() => undefined);
      }
    }
    return this.held;
  }

  async #load(won: Claim): Promise<void> {
    this.positions = await this.#store.relayCursors().catch((error) => {
      won.release();
      throw error;
    });
    this.#unsaved.clear();
    this.#claim = won;
  }

  /** Throws if the job has gone to another server, even if this one has not been told yet. */
  confirm(): Promise<void> {
    return withClaim(this.#store, this.#claim, async () => undefined);
  }

  async current(): Promise<ReadonlyMap<string, number>> {
    return this.held ? this.positions : this.#store.relayCursors();
  }

  move(stream: string, seq: number | null): void {
    if (seq === null) this.positions.delete(stream);
    else this.positions.set(stream, seq);
    this.#unsaved.set(stream, seq);
  }

  async save({ onlyIfDue = false } = {}): Promise<void> {
    const { held } = this;
    if (!held || this.#unsaved.size === 0 || (onlyIfDue && performance.now() < this.#savedAt + SAVE_MS)) return;
    const saving = new Map(this.#unsaved);
    await withClaim(this.#store, held, (store) => store.saveRelayCursors(saving));
    for (const [stream, seq] of saving) if (this.#unsaved.get(stream) === seq) this.#unsaved.delete(stream);
    this.#savedAt = performance.now();
  }
}
