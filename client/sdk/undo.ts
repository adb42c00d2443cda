import type { Diff } from "../../projections/history/diff.ts";
import type { Receipt } from "../../schema/proposal.ts";

const DEPTH = 200;
const RETRIES = 2;

/** A proposal as it was made: what it changed in the view, if it fitted, and the server's answer to come. */
export interface UndoEntry {
  change?: Diff;
  receipt: Promise<Receipt>;
}

/** The two stacks of one's own changes. */
export class UndoStacks {
  readonly #undo: Diff[] = [];
  readonly #redo: Diff[] = [];
  readonly #takeBack: (change: Diff) => UndoEntry | undefined;

  /** `takeBack` proposes the inverse of a change, unless nothing is left of it to take back. */
  constructor(takeBack: (change: Diff) => UndoEntry | undefined) {
    this.#takeBack = takeBack;
  }

  get canUndo(): boolean {
    return this.#undo.length > 0;
  }

  get canRedo(): boolean {
    return this.#redo.length > 0;
  }

  record(made: UndoEntry): void {
    if (this.#push(this.#undo, made)) this.#redo.length = 0;
  }

  undo(): Promise<Receipt | undefined> {
    return this.#step(this.#undo, this.#redo);
  }

  redo(): Promise<Receipt | undefined> {
    return this.#step(this.#redo, this.#undo);
  }

  #push(stack: Diff[], { change, receipt }: UndoEntry): boolean {
    if (!change || change.nodes.length + change.edges.length === 0) return false;
    if (stack.push(change) > DEPTH) stack.shift();
    void receipt.then(({ accepted }) => {
      if (!accepted && stack.includes(change)) stack.splice(stack.indexOf(change), 1);
    });
    return true;
  }

  async #step(from: Diff[], to: Diff[]): Promise<Receipt | undefined> {
    for (let change = from.pop(); change; change = from.pop()) {
      const made = this.#takeBack(change);
      if (made) return this.#seeThrough(change, made, to, RETRIES);
    }
  }

  /** A conflict means that someone's edit crossed the inverse on its way. It is known now, so a new inverse skips it. */
  async #seeThrough(change: Diff, made: UndoEntry, to: Diff[], retries: number): Promise<Receipt> {
    this.#push(to, made);
    const receipt = await made.receipt;
    const again = !receipt.accepted && receipt.code === "conflict" && retries > 0 && this.#takeBack(change);
    return again ? this.#seeThrough(change, again, to, retries - 1) : receipt;
  }
}
