import { fromBase64, toBase64 } from "lib0/buffer";
import { ObservableV2 } from "lib0/observable";
import * as Y from "yjs";
import { type SharedText, TEXT_ROOT } from "../../projections/canvas/shared-text.ts";
import { rewrite } from "../../projections/canvas/text-rewrite.ts";
import type { Draft, LoggedEvent } from "../../schema/events.ts";
import type { Settled } from "./replica.ts";

/** Marks the Yjs transactions that come from the log. */
const CONFIRMED = Symbol("confirmed");

const changesExistence = ({ type }: { type: string }): boolean =>
  type === "node.created" || type === "node.deleted" || type === "node.restored";

export interface TextHost {
  /** The node's text as the view has it, pending edits included, or nothing if the node is gone. */
  current(): SharedText | undefined;
  /** The same without pending changes. */
  confirmed(): SharedText | undefined;
  /** `typed` is the document that the edit was made in. */
  propose(draft: Draft, typed: Y.Text): void;
  closed(): void;
}

/**
 * A node's text, open for typing. Every change to `text` is proposed, and everyone else's arrives in it. After a
 * refusal, or when the node is deleted, it emits `restart`: `text` and `undoManager` are then new objects.
 */
export class TextEditor extends ObservableV2<{ restart: () => void }> {
  readonly node: string;
  readonly #host: TextHost;
  #open: { doc: Y.Doc; undoManager: Y.UndoManager; base?: string };

  constructor(node: string, host: TextHost) {
    super();
    this.node = node;
    this.#host = host;
    this.#open = this.#start();
  }

  get text(): Y.Text {
    return this.#open.doc.getText(TEXT_ROOT);
  }

  /** Undoes only what was typed here. */
  get undoManager(): Y.UndoManager {
    return this.#open.undoManager;
  }

  /** Makes the text say `next`, by the smallest edit. */
  set(next: string): void {
    rewrite(this.text, next);
  }

  close(): void {
    this.#open.doc.destroy();
    this.#host.closed();
    this.destroy();
  }

  #start(): { doc: Y.Doc; undoManager: Y.UndoManager; base?: string } {
    const current = this.#host.current();
    const doc = current?.open() ?? new Y.Doc();
    const text = doc.getText(TEXT_ROOT);
    doc.on("update", (bytes, origin) => {
      if (origin === CONFIRMED) return;
      const data = { id: this.node, base: current?.base ?? "deleted", update: toBase64(bytes) };
      this.#host.propose({ type: "text.edited", data }, text);
    });
    return { doc, undoManager: new Y.UndoManager(text), base: current?.base };
  }

  /** @internal */
  restart(): void {
    this.#open.doc.destroy();
    this.#open = this.#start();
    this.emit("restart", []);
  }

  /** @internal */
  receive(events: LoggedEvent[]): void {
    const own = events.filter(({ data }) => "id" in data && data.id === this.node);
    const updates = own.flatMap(({ data }) => ("update" in data && data.update) || []);
    if (own.some(changesExistence)) this.merge();
    // The editor may be open on a creation that is still pending, which the log's edits do not build on.
    else if (updates.length > 0 && this.#host.confirmed()?.base === this.#open.base) {
      for (const update of updates) Y.applyUpdate(this.#open.doc, fromBase64(update), CONFIRMED);
    }
  }

  /** @internal A proposal's answer can change the view without any event. */
  settle(settled: Settled[]): void {
    const own = settled.flatMap(({ proposal, receipt: { accepted } }) =>
      proposal.events
        .filter(({ data }) => "id" in data && data.id === this.node)
        .map(({ type }) => ({ type, accepted })),
    );
    if (own.some(({ type, accepted }) => type === "text.edited" && !accepted)) this.restart();
    else if (own.some(changesExistence) || settled.some(({ proposal }) => proposal.undoes)) this.merge();
  }

  /** @internal Catches up with the view of the same log, however it came to differ. */
  merge(): void {
    const current = this.#host.current();
    if (current?.base !== this.#open.base) this.restart();
    else if (current) Y.applyUpdate(this.#open.doc, fromBase64(current.store().state), CONFIRMED);
  }
}
