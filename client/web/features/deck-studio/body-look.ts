import type { EditorState, Range } from "@codemirror/state";
import { Decoration, type DecorationSet, WidgetType } from "@codemirror/view";
import type { Stretch } from "./markdown-parts.ts";

const BULLET = /^( *)[-*+] /gm;
const EMPHASIS = /(?<![\w\\*])(\*\*|[*_])(?=[^\s*_]).*?(?<=\S)\1(?![\w*])/g;

class Bullet extends WidgetType {
  override eq = (): boolean => true;
  toDOM = (): HTMLElement => Object.assign(document.createElement("span"), { className: "bullet", textContent: "•" });
}

const hide = (from: number, to: number): Range<Decoration>[] =>
  from < to ? [Decoration.replace({}).range(from, to)] : [];

/** Hides all but the body, and draws its bullets and emphasis. The marks of emphasis show while the caret is at them. */
export function bodyLook(state: EditorState, { from, to }: Stretch): DecorationSet {
  const body = state.sliceDoc(from, to);
  const caret = state.selection.main;
  const bullets = [...body.matchAll(BULLET)].flatMap(({ 0: marker, 1: indent = "", index }) => [
    Decoration.line({ class: indent ? "item nested" : "item" }).range(index === 0 ? 0 : from + index),
    Decoration.replace({ widget: new Bullet() }).range(from + index, from + index + marker.length),
  ]);
  const emphases = [...body.matchAll(EMPHASIS)].flatMap(({ 0: whole, 1: { length } = "", index }) => {
    const [start, end] = [from + index, from + index + whole.length];
    const marks =
      caret.from <= end && caret.to >= start ? [] : [...hide(start, start + length), ...hide(end - length, end)];
    return [Decoration.mark({ tagName: length === 2 ? "b" : "i" }).range(start, end), ...marks];
  });
  return Decoration.set([...hide(0, from), ...hide(to, state.doc.length), ...bullets, ...emphases], true);
}
