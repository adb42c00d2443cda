import type { Project, Receipt, TextEditor } from "../../sdk/index.ts";

/** Each sitting keeps a Yjs document open. */
const MAX_OPEN_EDITORS = 30;

interface UndoEntry {
  proposals: number;
  editor?: TextEditor;
}
type Direction = "undo" | "redo";

/**
 * The SDK undoes proposals and Yjs undoes typing. This remembers the order of the two, so that one key takes back
 * whichever came last. All that was typed in one sitting is one step, and so is a change that took several proposals.
 */
export class UndoStack {
  readonly #project: Project;
  readonly #stacks: Record<Direction, UndoEntry[]> = { undo: [], redo: [] };
  readonly #editors: TextEditor[] = [];

  constructor(project: Project) {
    this.#project = project;
  }

  /** Call it before proposing, and pass each receipt to what it returns: a refused proposal leaves nothing to undo. */
  proposing(proposals: number): (receipt: Receipt) => void {
    const entry = { proposals };
    this.#record(entry);
    return ({ accepted }) => {
      if (!accepted) entry.proposals--;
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
    if (this.#editors.push(editor) > MAX_OPEN_EDITORS) this.#editors.shift()?.close();
  }

  can(direction: Direction): boolean {
    return this.#stacks[direction].some((entry) => this.#canApply(entry, direction));
  }

  apply(direction: Direction): void {
    const stack = this.#stacks[direction];
    const index = stack.findLastIndex((entry) => this.#canApply(entry, direction));
    const [entry] = stack.splice(Math.max(index, 0));
    if (index < 0 || !entry) return;
    this.#stacks[direction === "undo" ? "redo" : "undo"].push(entry);
    for (let left = entry.proposals; left > 0; left--) void this.#project[direction]();
    while (this.#typingIn(entry)?.[direction]());
  }

  #record(entry: UndoEntry): void {
    this.#stacks.undo.push(entry);
    this.#stacks.redo = [];
  }

  #typingIn({ editor }: UndoEntry): TextEditor["undoManager"] | undefined {
    return editor && this.#editors.includes(editor) ? editor.undoManager : undefined;
  }

  #canApply(entry: UndoEntry, direction: Direction): boolean {
    const can = direction === "undo" ? this.#project.canUndo : this.#project.canRedo;
    return (can && entry.proposals > 0) || Boolean(this.#typingIn(entry)?.[`${direction}Stack`].length);
  }
}
