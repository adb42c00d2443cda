import type { YTextEvent } from "yjs";
import type { TextEditor } from "../../../sdk/index.ts";
import type { Workspace } from "../../state/workspace.ts";

/** One editing session on one node's text. */
export interface EditSession {
  workspace: Workspace;
  editor: TextEditor;
  source: string;
  parent: HTMLElement;
}

/** The input that receives the typing: a textarea or CodeMirror. */
export interface TextField {
  scroller: HTMLElement;
  readonly selection: { anchor: number; head: number };
  focus(): void;
  destroy(): void;
}

/** A plain textarea, used while CodeMirror loads or if it fails to load. */
export function plainField({ editor, source, parent }: EditSession): TextField {
  const { text } = editor;
  const area = Object.assign(document.createElement("textarea"), {
    value: text.toString(),
    ariaLabel: `Text, in ${source}`,
    placeholder: `Write in ${source}`,
    oninput: () => editor.set(area.value.toWellFormed()),
  });
  function follow({ delta, transaction }: YTextEvent): void {
    if (transaction.local) return;
    let at = 0;
    for (const { retain = 0, insert = "", delete: removed = 0 } of delta) {
      at += retain;
      area.setRangeText(String(insert), at, at + removed, "preserve");
      at += String(insert).length;
    }
  }
  text.observe(follow);
  parent.append(area);
  return {
    scroller: area,
    get selection() {
      return { anchor: area.selectionStart, head: area.selectionEnd };
    },
    focus: () => area.focus({ preventScroll: true }),
    destroy() {
      text.unobserve(follow);
      area.remove();
    },
  };
}
