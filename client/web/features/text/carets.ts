import { EditorSelection, type Extension } from "@codemirror/state";
import { EditorView, type LayerMarker, layer, RectangleMarker, ViewPlugin } from "@codemirror/view";
import * as Y from "yjs";
import type { Peer, TextEditor } from "../../../sdk/index.ts";
import type { Workspace } from "../../state/workspace.ts";

/** A peer's position may be malformed, or lie in text that has not arrived yet. */
export function indexIn(text: Y.Text, position: object): number | undefined {
  try {
    const relative = Y.createRelativePositionFromJSON(position);
    return text.doc ? Y.createAbsolutePositionFromRelativePosition(relative, text.doc)?.index : undefined;
  } catch {
    return undefined;
  }
}

function markersOf(view: EditorView, { node, text }: TextEditor, { caret, user }: Peer, color: string): LayerMarker[] {
  if (caret?.node !== node) return [];
  const [anchor, head] = [indexIn(text, caret.anchor), indexIn(text, caret.head)];
  if (anchor === undefined || head === undefined || Math.max(anchor, head) > view.state.doc.length) return [];
  return [
    ...(anchor === head ? [] : RectangleMarker.forRange(view, "peer-range", EditorSelection.range(anchor, head))),
    ...RectangleMarker.forRange(view, "peer-caret", EditorSelection.cursor(head)),
  ].map((rectangle) => ({
    eq: () => false,
    draw() {
      const element = rectangle.draw();
      element.style.setProperty("--peer", color);
      element.dataset.name = user.name;
      return element;
    },
  }));
}

/**
 * Shows this caret to others, and theirs here. They are drawn in a layer over the text: an element among the
 * characters would interrupt an input method in mid-word.
 */
export function carets(workspace: Workspace, editor: TextEditor): Extension {
  const at = (index: number): Record<string, unknown> =>
    Y.relativePositionToJSON(Y.createRelativePositionFromTypeIndex(editor.text, index));
  return [
    layer({
      above: true,
      update: () => true,
      markers: (view) =>
        workspace.state.peers.flatMap((peer) => markersOf(view, editor, peer, workspace.person(peer.user.actor).color)),
    }),
    EditorView.updateListener.of(({ state, selectionSet, focusChanged }) => {
      const { anchor, head } = state.selection.main;
      if (!selectionSet && !focusChanged) return;
      workspace.collaborators.show({ caret: { node: editor.node, anchor: at(anchor), head: at(head) } });
    }),
    ViewPlugin.define((view) => {
      const unsubscribe = workspace.store.subscribe(({ peers }, former) => peers !== former.peers && view.dispatch());
      return {
        destroy() {
          unsubscribe();
          workspace.collaborators.show({ caret: undefined });
        },
      };
    }),
  ];
}
