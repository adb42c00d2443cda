import "./editor.css";
import { type KeyboardEvent, type ReactElement, useLayoutEffect, useRef } from "react";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { focusBoard } from "../../ui/focus.ts";
import { kindOf } from "../../ui/node-kinds.ts";
import { beginEditing } from "./edit-session.ts";

/** A node's text, open for typing together. */
export function Editor({ node }: { node: Node }): ReactElement {
  const workspace = useWorkspace();
  const host = useRef<HTMLDivElement>(null);
  const { id } = node;
  const { source = "Markdown" } = kindOf(node);
  useLayoutEffect(() => {
    const parent = host.current;
    if (!parent) return undefined;
    // All that is typed in one session is one step to undo, with the resizing that it causes.
    const undoStep = Symbol("typing");
    return beginEditing({ workspace, editor: workspace.project.editText(id, { undoStep }), source, parent }, undoStep);
  }, [workspace, id, source]);
  function leave(event: KeyboardEvent): void {
    const ends = event.key === "Escape" || (event.key === "Enter" && (event.metaKey || event.ctrlKey));
    if (!ends || event.nativeEvent.isComposing) return;
    event.preventDefault();
    workspace.set({ editing: undefined });
    focusBoard();
  }
  return <div ref={host} className="editor nodrag nowheel nopan" data-source={source} onKeyDownCapture={leave} />;
}
