import type { Point } from "../../../../../projections/values/geometry.ts";
import { leavesOf, offsetOf, padLastLine, pointAt, spellOut, textIn } from "./dom-text.ts";
import { type Gesture, SOURCE, type TextRange } from "./messages.ts";
import { movedCaret, survivors } from "./offsets.ts";
import { replacement } from "./plain-text.ts";
import { createStandIn, placeStandIn } from "./stand-in.ts";

const FORMATS: Record<string, "b" | "i" | undefined> = { formatBold: "b", formatItalic: "i" };

/** Typing in one element. The browser edits it, and each change is reported as a replacement in its plain text. */
export class Typing {
  element: Element;
  isComposing = false;
  readonly #report: (gesture: Gesture) => void;
  readonly #keepsSpaces: boolean;
  readonly #standIn?: HTMLElement;
  readonly #ending = new AbortController();
  #text = "";

  /** Without a point, all of the text is selected. */
  constructor(element: Element, at: Point | undefined, report: (gesture: Gesture) => void) {
    this.element = element;
    this.#report = report;
    this.#keepsSpaces = /^(?:pre|break-spaces)/.test(getComputedStyle(element).whiteSpace);
    if (element instanceof SVGElement) this.#standIn = createStandIn();
    this.#text = this.#open(element);
    this.#fillStandIn();
    this.#focus();
    const place = at && document.caretPositionFromPoint(at.x, at.y);
    if (place && this.field.contains(place.offsetNode)) getSelection()?.collapse(place.offsetNode, place.offset);
    else this.#select(at ? this.#text.length : 0, this.#text.length);

    addEventListener("beforeinput", (event) => this.#intercept(event), this.#ending);
    addEventListener("input", () => this.#reportTyping(), this.#ending);
    document.addEventListener("selectionchange", () => report({ type: "caret", ...this.#range() }), this.#ending);
    for (const type of ["compositionstart", "compositionend"])
      addEventListener(type, () => (this.isComposing = type === "compositionstart"), this.#ending);
  }

  get field(): Element {
    return this.#standIn ?? this.element;
  }

  /** A nested list or a picture lies in the field, but is not part of its text. */
  holds(target: EventTarget | null): boolean {
    return target instanceof Element && target.closest("[contenteditable]") === this.field;
  }

  end(): void {
    this.#ending.abort();
    this.#standIn?.remove();
    this.element.removeAttribute("contenteditable");
    getSelection()?.removeAllRanges();
  }

  /** Keeps the caret among the same characters while `show` puts `next` on screen. It returns the element shown. */
  across(next: Element, show: () => Element): void {
    const [anchor, head] = this.#selection();
    const [before, hadFocus] = [this.#text, document.hasFocus()];
    this.#text = this.#open(next);
    this.element = show();
    this.#fillStandIn();
    // Selecting would take the focus from wherever the person is in the app.
    if (!hadFocus) return;
    this.#focus();
    const kept = survivors(before, this.#text);
    const wanted = [movedCaret(kept, anchor), movedCaret(kept, head)] as const;
    if (`${wanted}` !== `${this.#selection()}`) this.#select(...wanted);
  }

  #open(element: Element): string {
    const text = spellOut(element, this.#keepsSpaces);
    if (this.#standIn) return text;
    element.setAttribute("contenteditable", "true");
    padLastLine(element, text);
    return text;
  }

  #fillStandIn(): void {
    if (this.#standIn) placeStandIn(this.#standIn, this.element, this.#text);
  }

  #focus(): void {
    if (this.field instanceof HTMLElement) this.field.focus({ preventScroll: true });
  }

  #selection(): [anchor: number, head: number] {
    const { anchorNode, anchorOffset = 0, focusNode, focusOffset = 0 } = getSelection() ?? {};
    const at = (node: Node | null | undefined, offset: number): number =>
      node && this.field.contains(node) ? Math.min(this.#text.length, offsetOf(this.field, node, offset)) : -1;
    return [at(anchorNode, anchorOffset), at(focusNode, focusOffset)];
  }

  #select(anchor: number, head = anchor): void {
    getSelection()?.setBaseAndExtent(...pointAt(this.field, anchor), ...pointAt(this.field, head));
  }

  #range(): TextRange {
    const ends = this.#selection().map((end) => Math.max(0, end));
    return { text: this.#text, from: Math.min(...ends), to: Math.max(...ends), keepsSpaces: this.#keepsSpaces };
  }

  #reportTyping(): void {
    const text = this.#text;
    this.#text = textIn(this.field);
    if (text === this.#text) return;
    const { to: caret, keepsSpaces } = this.#range();
    this.#report({ type: "type", text, keepsSpaces, ...replacement(text, this.#text, caret) });
  }

  /** The browser may insert and delete text. Whatever would make markup is done here, or not at all. */
  #intercept(event: InputEvent): void {
    const { inputType } = event;
    const range = this.#range();
    const isItem = this.element.localName === "li";
    const joins = isItem && inputType === "deleteContentBackward" && range.to === 0;
    if (!joins && /^(?:delete(?!ByDrag)|insert\w*Text$)/.test(inputType)) return;
    event.preventDefault();
    const tag = FORMATS[inputType];
    if (joins) this.#join();
    else if (inputType === "insertFromPaste") this.#insert(event.dataTransfer?.getData("text/plain") ?? "");
    else if (this.#standIn) return;
    else if (tag) this.#report({ type: "format", tag, ...range });
    else if (inputType === "insertParagraph" && isItem) this.#split();
    else if (/^insert(?:Paragraph|LineBreak)$/.test(inputType)) this.#insert("\n");
  }

  #insert(text: string): void {
    for (const [index, line] of (this.#standIn ? [text.replace(/\s+/g, " ")] : text.split(/\r\n?|\n/)).entries()) {
      if (index > 0) document.execCommand("insertLineBreak");
      if (line) document.execCommand("insertText", false, line);
    }
  }

  #split(): void {
    if (!getSelection()?.isCollapsed) document.execCommand("delete");
    const range = this.#range();
    const rest = new Range();
    rest.selectNodeContents(this.element);
    rest.setStart(...pointAt(this.element, range.from));
    const item = this.element.cloneNode() as Element;
    item.removeAttribute(SOURCE);
    item.append(rest.extractContents());
    this.element.after(item);
    if (leavesOf(item).every((leaf) => leaf instanceof Text && !leaf.data))
      item.replaceChildren(document.createElement("br"));
    this.#report({ type: "split", ...range });
    this.#continueIn(item, 0);
  }

  #join(): void {
    const former = this.element.previousElementSibling;
    if (former?.localName !== "li" || former.querySelector("ul, ol")) return;
    this.#report({ type: "join", ...this.#range() });
    const { length } = spellOut(former, this.#keepsSpaces);
    former.append(...this.element.childNodes);
    this.element.remove();
    this.#continueIn(former, length);
  }

  #continueIn(item: Element, offset: number): void {
    this.element.removeAttribute("contenteditable");
    item.setAttribute("contenteditable", "true");
    this.element = item;
    this.#text = textIn(item);
    this.#focus();
    this.#select(offset);
  }
}
