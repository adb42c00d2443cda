import { WRITTEN } from "./messages.ts";
import { characterFor, LINE_BREAK, shownCharacters } from "./plain-text.ts";

/** Reads an element's plain text from the DOM, and converts between its offsets and the DOM's. */

export const leavesOf = (element: Element): (Text | Element)[] =>
  [...element.childNodes].flatMap((child) => {
    if (child instanceof Text) return [child];
    if (!(child instanceof Element)) return [];
    return characterFor(child.localName) ? [child] : leavesOf(child);
  });

export const textOfLeaf = (leaf: Text | Element): string =>
  leaf instanceof Text ? leaf.data : (characterFor(leaf.localName) ?? "");

/** A browser shows an empty last line only with one more break, which is not part of the text. */
export const textIn = (field: Element): string =>
  leavesOf(field)
    .map(textOfLeaf)
    .join("")
    .replaceAll("\n", LINE_BREAK)
    .replace(/\u2028$/, "");

export function offsetOf(field: Element, node: Node, offset: number): number {
  const before = new Range();
  before.setStart(field, 0);
  before.setEnd(node, offset);
  return leavesOf(field).reduce(
    (sum, leaf) =>
      sum +
      (leaf === node && leaf instanceof Text ? offset : before.comparePoint(leaf, 0) > 0 ? 0 : textOfLeaf(leaf).length),
    0,
  );
}

export function pointAt(field: Element, offset: number): [Node, number] {
  let rest = offset;
  for (const leaf of leavesOf(field)) {
    if (leaf instanceof Text && rest <= leaf.length) return [leaf, rest];
    const parent = leaf.parentNode ?? field;
    if (rest === 0) return [parent, [...parent.childNodes].indexOf(leaf)];
    rest -= textOfLeaf(leaf).length;
  }
  return [field, field.childNodes.length];
}

/** Puts back the text that a renderer replaced, and removes the comments that marked it. */
function restoreWritten(element: Element): void {
  let isReplaced = false;
  for (const child of [...element.childNodes]) {
    if (child instanceof Comment && child.data.startsWith(WRITTEN.start)) {
      isReplaced = true;
      child.replaceWith(decodeURIComponent(child.data.slice(WRITTEN.start.length).trim()));
    } else if (isReplaced) {
      isReplaced = !(child instanceof Comment && child.data === WRITTEN.end);
      child.remove();
    } else if (child instanceof Element && !characterFor(child.localName)) restoreWritten(child);
  }
}

export function padLastLine(field: Element, text: string): void {
  if (text === "" || text.endsWith(LINE_BREAK)) field.append(document.createElement("br"));
}

/** Rewrites an element so that each character of its text takes room, as typing needs. Returns that text. */
export function spellOut(element: Element, keepsSpaces: boolean): string {
  restoreWritten(element);
  element.normalize();
  const leaves = leavesOf(element);
  const shown = shownCharacters(leaves.map(textOfLeaf).join(""), keepsSpaces);
  const text = shown.join("");
  for (const leaf of leaves) {
    const own = shown.splice(0, textOfLeaf(leaf).length).join("");
    if (leaf instanceof Text) leaf.data = own.replaceAll(LINE_BREAK, "\n");
    else if (leaf.localName !== "br") leaf.setAttribute("contenteditable", "false");
  }
  return text;
}
