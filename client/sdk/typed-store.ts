import type { KeyValueStorage } from "./pending-store.ts";

/**
 * Keeps the whole text of each node that has unconfirmed typing. If that typing is refused after a reload, its
 * keystrokes alone could not give the text back, since the node that they were typed in may be gone.
 */
export class TypedTextStore {
  readonly #storage: KeyValueStorage;
  readonly #prefix: string;

  constructor(storage: KeyValueStorage, project: string, actor: string) {
    this.#storage = storage;
    this.#prefix = `pentimento:typed:${project}:${actor}:`;
  }

  get(node: string): string | undefined {
    return this.#storage.getItem(this.#prefix + node) ?? undefined;
  }

  /** Throws when the storage is full, and then leaves no older text behind. */
  set(node: string, text: string): void {
    this.remove(node);
    this.#storage.setItem(this.#prefix + node, text);
  }

  remove(node: string): void {
    this.#storage.removeItem(this.#prefix + node);
  }
}
