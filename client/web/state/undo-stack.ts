import type { Project, Receipt, TextEditor } from "../../sdk/index.ts";

/** Each editing session that can still be undone keeps a Yjs document open. */
const MAX_OPEN_EDITORS = 30;

interface UndoEntry {
  proposals: number;
  editor?: TextEditor;
}
type Direction = "undo" | "redo";

/**
 * The SDK undoes proposals and Yjs undoes typing. This stack orders the two, so that undo takes back whichever came
 * last. One editing session is one entry, and so is a change that was split into several proposals.
 */
export class UndoStack {
  readonly #project: Project;
  readonly #stacks: Record<Direction, UndoEntry[]> = { undo: [], redo: [] };
  readonly #editors: TextEditor[] = [];

  constructor(project: Project) {
    this.#project = project;
  }

  /**
   * Records a change before it is proposed. Pass each receipt to the returned function, which drops refused proposals.
   */
  proposing(proposals: number): (receipt: Receipt) => void {
    const entry = { proposals };
    this.#record(entry);
    return ({ accepted }) => {
      if (!accepted) entry.proposals--;
    };
  }

  /**
   * Records a finished editing session and the number of proposals that resized its note. Takes ownership of the
   * editor.
   */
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
