import type { Project, Receipt, TextEditor } from "../../sdk/index.ts";

/** Each sitting keeps a Yjs document open. */
const MOST_SITTINGS = 30;

interface Step {
  proposals: number;
  editor?: TextEditor;
}
type Direction = "undo" | "redo";

/**
 * The SDK undoes proposals and Yjs undoes typing. This remembers the order of the two, so that one key takes back
 * whichever came last. All that was typed in one sitting is one step, and so is a change that took several proposals.
 */
export class Steps {
  readonly #project: Project;
  readonly #stacks: Record<Direction, Step[]> = { undo: [], redo: [] };
  readonly #sittings: TextEditor[] = [];

  constructor(project: Project) {
    this.#project = project;
  }

  /** Call it before proposing, and pass each receipt to what it returns: a refused proposal leaves nothing to undo. */
  proposing(proposals: number): (receipt: Receipt) => void {
    const step = { proposals };
    this.#record(step);
    return ({ accepted }) => {
      if (!accepted) step.proposals--;
    };
  }

  /** Takes over an editor that its author has left, with the proposals that were made on its behalf. */
  typed(editor: TextEditor, proposals: number): void {
    editor.undoManager.clear(false, true);
    if (!editor.undoManager.canUndo() && proposals === 0) {
      editor.close();
      return;
    }
    this.#record({ editor, proposals });
    if (this.#sittings.push(editor) > MOST_SITTINGS) this.#sittings.shift()?.close();
  }

  can(direction: Direction): boolean {
    return this.#stacks[direction].some((step) => this.#holds(step, direction));
  }

  take(direction: Direction): void {
    const stack = this.#stacks[direction];
    const index = stack.findLastIndex((step) => this.#holds(step, direction));
    const [step] = stack.splice(Math.max(index, 0));
    if (index < 0 || !step) return;
    this.#stacks[direction === "undo" ? "redo" : "undo"].push(step);
    for (let left = step.proposals; left > 0; left--) void this.#project[direction]();
    while (this.#typingIn(step)?.[direction]());
  }

  #record(step: Step): void {
    this.#stacks.undo.push(step);
    this.#stacks.redo = [];
  }

  #typingIn({ editor }: Step): TextEditor["undoManager"] | undefined {
    return editor && this.#sittings.includes(editor) ? editor.undoManager : undefined;
  }

  #holds(step: Step, direction: Direction): boolean {
    const can = direction === "undo" ? this.#project.canUndo : this.#project.canRedo;
    return (can && step.proposals > 0) || Boolean(this.#typingIn(step)?.[`${direction}Stack`].length);
  }
}
