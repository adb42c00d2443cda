const BURST_SECONDS = 2;

/** A token bucket for each actor. A large proposal may overdraw it, or the limit would also be a limit on size. */
export class RateLimit {
  readonly perSecond: number;
  /** When each actor's bucket will be full again. */
  readonly #fullAt = new Map<string, number>();
  #sweepAt = 0;

  constructor(perSecond: number) {
    this.perSecond = perSecond;
  }

  take(actor: string, events: number, now: number): boolean {
    if (this.perSecond === 0) return true;
    this.#sweep(now);
    const fullAt = Math.max(now, this.#fullAt.get(actor) ?? 0);
    if (fullAt - now >= BURST_SECONDS * 1000) return false;
    this.#fullAt.set(actor, fullAt + (events / this.perSecond) * 1000);
    return true;
  }

  #sweep(now: number): void {
    if (now < this.#sweepAt) return;
    this.#sweepAt = now + 60_000;
    for (const [actor, fullAt] of this.#fullAt) if (fullAt < now) this.#fullAt.delete(actor);
  }
}
