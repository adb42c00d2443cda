/** The part of `Map` that folds use. Values are immutable: a change replaces the value. */
export interface Table<Value> extends Iterable<[string, Value]> {
  readonly size: number;
  get(id: string): Value | undefined;
  has(id: string): boolean;
  set(id: string, value: Value): void;
  delete(id: string): void;
  entries(): Iterable<[string, Value]>;
  keys(): Iterable<string>;
  values(): Iterable<Value>;
}

/** Changes laid over a table without touching it. It reads and iterates as the table would after `merge`. */
export class Overlay<Value> implements Table<Value> {
  readonly #base: Table<Value>;
  #written?: Map<string, Value>;
  #removed?: Set<string>;

  constructor(base: Table<Value>) {
    this.#base = base;
  }

  get size(): number {
    let size = this.#base.size;
    for (const id of this.touched()) size += Number(this.has(id)) - Number(this.#base.has(id));
    return size;
  }

  get(id: string): Value | undefined {
    return this.#written?.get(id) ?? (this.#removed?.has(id) ? undefined : this.#base.get(id));
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  set(id: string, value: Value): void {
    this.#written ??= new Map();
    this.#written.set(id, value);
  }

  delete(id: string): void {
    this.#written?.delete(id);
    this.#removed ??= new Set();
    this.#removed.add(id);
  }

  *entries(): Iterable<[string, Value]> {
    for (const [id, value] of this.#base.entries()) {
      if (!this.#removed?.has(id)) yield [id, this.#written?.get(id) ?? value];
    }
    for (const [id, value] of this.#written ?? []) {
      if (this.#removed?.has(id) || !this.#base.has(id)) yield [id, value];
    }
  }

  *[Symbol.iterator](): Iterator<[string, Value]> {
    yield* this.entries();
  }

  *keys(): Iterable<string> {
    for (const [id] of this.entries()) yield id;
  }

  *values(): Iterable<Value> {
    for (const [, value] of this.entries()) yield value;
  }

  touched(): Set<string> {
    return new Set([...(this.#removed ?? []), ...(this.#written?.keys() ?? [])]);
  }

  merge(): void {
    if (this.#removed) for (const id of this.#removed) this.#base.delete(id);
    if (this.#written) for (const [id, value] of this.#written) this.#base.set(id, value);
  }
}
