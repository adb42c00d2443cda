import { isErased } from "../../../projections/canvas/erased.ts";
import type { Proposal } from "../../../schema/proposal.ts";
import { newId } from "../../sdk/index.ts";
import { editorHasFocus } from "../ui/focus.ts";
import { notify } from "../ui/notices.tsx";
import type { Workspace } from "./workspace.ts";

/**
 * Closes the editor when its node is deleted or locked, or the user loses the right to edit it. Their text and their
 * focus move to one lasting notice, so the keys that follow are neither lost nor run as shortcuts.
 */
export class TypingGuard {
  readonly #workspace: Workspace;
  /** The edited node's text as the user last saw it, with their pending keys. */
  #text = "";
  /** The node whose text is in the latest notice, until it is edited again. */
  #interrupted?: string;

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
    workspace.store.subscribe(({ editing }) => editing !== undefined && this.#check(editing));
  }

  /** Whether a refused proposal is typing that the notice already holds. */
  holds({ events }: Proposal): boolean {
    return (
      events.length > 0 && events.every(({ type, data }) => type === "text.edited" && data.id === this.#interrupted)
    );
  }

  #check(id: string): void {
    const workspace = this.#workspace;
    const node = workspace.state.canvas.nodes.get(id);
    if (node && workspace.mayChange(node, "text.edited")) {
      this.#text = node.text;
      if (id === this.#interrupted) this.#interrupted = undefined;
      return;
    }
    if (isErased(workspace.project.confirmed, { node: id })) {
      this.#text = "";
      const text = "What you were editing has been erased from the history.";
      notify({ id: newId(), text, failed: true, takesKeys: editorHasFocus() });
    } else if (editorHasFocus()) {
      const cause = !node
        ? "What you were editing has been deleted."
        : node.lockedBy
          ? `${workspace.person(node.lockedBy).name} has locked what you were editing.`
          : "You no longer have permission to edit this.";
      this.#interrupted = id;
      const text = `${cause} Unsaved typing is taken back, and your text is kept here.`;
      notify({ id: newId(), text, failed: true, words: this.#text, about: [id], takesKeys: true });
    }
    workspace.set({ editing: undefined });
  }
}
