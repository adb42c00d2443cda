import type { Receipt } from "../../schema/proposal.ts";

const DEPTH = 200;

/** A proposal that has just been made, and the server's answer to come. */
export interface MadeProposal {
  id: string;
  receipt: Promise<Receipt>;
}

/** The proposals that one undo takes back. */
interface UndoStep {
  proposals: Set<string>;
  key?: unknown;
}

/** The two stacks of one's own proposals. They hold only ids: the server works out from the log what to take back. */
export class UndoStacks {
  readonly #undo: UndoStep[] = [];
  readonly #redo: UndoStep[] = [];
  readonly #proposeUndo: (proposals: string[]) => MadeProposal;

  constructor(proposeUndo: (proposals: string[]) => MadeProposal) {
    this.#proposeUndo = proposeUndo;
  }

  get canUndo(): boolean {
    return this.#undo.length > 0;
  }

  get canRedo(): boolean {
    return this.#redo.length > 0;
  }

  /** Proposals in a row with the same `key` make one step. */
  record(made: MadeProposal, key?: unknown): void {
    this.#push(this.#undo, made, key);
    this.#redo.length = 0;
  }

  undo(): Promise<Receipt | undefined> {
    return this.#take(this.#undo, this.#redo);
  }

  redo(): Promise<Receipt | undefined> {
    return this.#take(this.#redo, this.#undo);
  }

  #push(stack: UndoStep[], { id, receipt }: MadeProposal, key?: unknown): void {
    const top = stack.at(-1);
    const step = top && key !== undefined && top.key === key ? top : { proposals: new Set<string>(), key };
    step.proposals.add(id);
    if (step !== top && stack.push(step) > DEPTH) stack.shift();
    void receipt.then((answer) => {
      if (answer.accepted && !answer.unchanged) return;
      step.proposals.delete(id);
      if (step.proposals.size === 0 && stack.includes(step)) stack.splice(stack.indexOf(step), 1);
    });
  }

  /** Takes exactly one step, even if all of it has to be skipped, so that a key press never reaches further back. */
  async #take(from: UndoStep[], to: UndoStep[]): Promise<Receipt | undefined> {
    const step = from.pop();
    if (!step) return undefined;
    const made = this.#proposeUndo([...step.proposals]);
    this.#push(to, made);
    return made.receipt;
  }
}
