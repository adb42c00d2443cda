import { onDemand } from "../../ui/on-demand.ts";
import { type EditSession, plainField, type TextField } from "./field.ts";

/** CodeMirror is not part of the first load. */
export const CODE_FIELD = onDemand(() => import("./code-field.ts"));
const TYPED_PICTURES = onDemand(() => import("./typed-pictures.ts"));

const MAX_HEIGHT = 720;
/** A note that already overflows by more than this when editing starts was made small on purpose, and does not grow. */
const MAX_HIDDEN_PX = 64;

const hiddenIn = ({ scroller }: TextField): number => scroller.scrollHeight - scroller.clientHeight;

/** Opens a field on the text, and grows a note to fit it. Returns the function that ends the session. */
export function beginEditing(session: EditSession, undoStep: symbol): () => void {
  const { workspace, editor, parent } = session;
  const { project } = workspace;
  const open = (selection?: TextField["selection"]): TextField =>
    CODE_FIELD.loaded?.codeField(session, selection) ?? plainField(session);
  const ending = new AbortController();
  let field = open();
  field.focus();

  function reopen(selection?: TextField["selection"]): void {
    if (ending.signal.aborted) return;
    const focused = parent.contains(document.activeElement);
    field.destroy();
    field = open(selection);
    if (focused) field.focus();
  }
  editor.on("restart", reopen);

  // Swapping in CodeMirror must wait until an input method has finished composing.
  let composed = Promise.resolve<unknown>(undefined);
  const compose = (): void => {
    composed = new Promise((done) => parent.addEventListener("compositionend", done, { once: true }));
  };
  parent.addEventListener("compositionstart", compose, ending);
  if (!CODE_FIELD.loaded) {
    const upgrade = (): Promise<void> => composed.then(() => reopen(field.selection));
    CODE_FIELD.load().then(upgrade, () => undefined);
  }

  if (/slide|page/.test(`${project.canvas.nodes.get(editor.node)?.kind}`)) TYPED_PICTURES.load().catch(() => undefined);

  const grows = hiddenIn(field) < MAX_HIDDEN_PX;
  let frame = 0;
  function grow(): void {
    const node = project.canvas.nodes.get(editor.node);
    if (!grows || node?.kind !== "text" || !editor.undoManager.canUndo() || !workspace.mayChange(node)) return;
    const height = Math.min(MAX_HEIGHT, field.scroller.scrollHeight);
    if (height <= node.height + 1) return;
    void project.propose([{ type: "node.updated", data: { id: node.id, height } }], { undoStep });
  }
  const measure = (): void => {
    cancelAnimationFrame(frame);
    frame = requestAnimationFrame(grow);
  };
  project.on("change", measure);

  return () => {
    ending.abort();
    cancelAnimationFrame(frame);
    project.off("change", measure);
    editor.off("restart", reopen);
    const hasTyped = editor.undoManager.canUndo();
    field.destroy();
    editor.close();
    if (hasTyped) TYPED_PICTURES.loaded?.linkTypedPictures(project, editor.node, undoStep);
  };
}
