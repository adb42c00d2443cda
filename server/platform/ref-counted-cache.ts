export interface CacheHandle<Value> {
  readonly value: Value;
  release(): void;
}

interface Entry<Value> {
  opening: Promise<Value>;
  value?: Value;
  holders: number;
  timer?: NodeJS.Timeout;
}

/** Shares one open resource per key, and closes it once nobody has held it for `lingerMs`. */
export class RefCountedCache<Value extends { close(): Promise<void> | void }> {
  readonly #lingerMs: number;
  readonly #open = new Map<string, Entry<Value>>();
  readonly #closing = new Map<string, Promise<void>>();

  constructor(lingerMs: number) {
    this.#lingerMs = lingerMs;
  }

  get size(): number {
    return this.#open.size + this.#closing.size;
  }

  has(key: string): boolean {
    return this.#open.has(key);
  }

  /** The resource if it is open, without holding it. */
  peek(key: string): Value | undefined {
    return this.#open.get(key)?.value;
  }

  keys(): string[] {
    return [...this.#open.keys()];
  }

  async acquire(key: string, open: () => Promise<Value>): Promise<CacheHandle<Value>> {
    // A resource that is still closing may have a write in flight, which its successor has to see.
    const entry: Entry<Value> = this.#open.get(key) ?? {
      opening: Promise.resolve(this.#closing.get(key)).then(open),
      holders: 0,
    };
    this.#open.set(key, entry);
    clearTimeout(entry.timer);
    entry.holders++;
    let held = true;
    const release = (): void => {
      const wasLast = held && --entry.holders === 0;
      held = false;
      if (!wasLast) return;
      if (this.#lingerMs === 0) this.#retire(key, entry);
      else entry.timer = setTimeout(() => this.#retire(key, entry), this.#lingerMs).unref();
    };
    try {
      entry.value = await entry.opening;
      return { value: entry.value, release };
    } catch (error) {
      if (this.#open.get(key) === entry) this.#open.delete(key);
      throw error;
    }
  }

  #retire(key: string, entry: Entry<Value>): void {
    clearTimeout(entry.timer);
    if (this.#open.get(key) !== entry) return;
    this.#open.delete(key);
    const closing = entry.opening
      .then(
        (value) => value.close(),
        () => undefined,
      )
      .finally(() => {
        if (this.#closing.get(key) === closing) this.#closing.delete(key);
      });
    this.#closing.set(key, closing);
  }

  async close(): Promise<void> {
    for (const [key, entry] of this.#open) this.#retire(key, entry);
    await Promise.all(this.#closing.values());
  }
}
