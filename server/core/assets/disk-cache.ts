const BUDGET_BYTES = 4 * 1024 ** 3;
/** A tool that was given a file's path, as when it cuts a film, may open it this much later. */
const IN_USE_MS = 30 * 60_000;

/** Which of a bucket's files have a copy on this server's disk, least recently used first. */
export class DiskCache {
  readonly #copies = new Map<string, { size: number; usedAt: number }>();
  #bytes = 0;

  use(hash: string, now: number, size = this.#copies.get(hash)?.size ?? 0): void {
    this.forget(hash);
    this.#copies.set(hash, { size, usedAt: now });
    this.#bytes += size;
  }

  forget(hash: string): void {
    this.#bytes -= this.#copies.get(hash)?.size ?? 0;
    this.#copies.delete(hash);
  }

  /** Yields the copies to evict, and stops tracking them. */
  *surplus(now: number): Generator<string> {
    for (const [hash, { usedAt }] of this.#copies) {
      if (this.#bytes <= BUDGET_BYTES || now - usedAt < IN_USE_MS) return;
      this.forget(hash);
      yield hash;
    }
  }
}
