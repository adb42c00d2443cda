import type { Point } from "../../../../../projections/values/geometry.ts";
import { type FrameEditing, type FrameReport, type FrameUpdate, type Gesture, SOURCE } from "./messages.ts";
import { createOverlay, isOverlay } from "./overlay.ts";
import { elementAt, elementWith, hasText, idOf, isBackdrop, measure } from "./picking.ts";
import { isResizable, mover } from "./placing.ts";
import { Press } from "./press.ts";
import { elementBy } from "./selectors.ts";
import { parse, revealWaiting, showStill } from "./show.ts";
import { Typing } from "./typing.ts";

type EditingUpdate = FrameUpdate & { editing: FrameEditing };

const CSS = `
* { transition: none !important; user-select: none; -webkit-user-select: none; cursor: default }
editing-overlay { pointer-events: none !important }
[contenteditable=true] { white-space: pre-wrap !important; outline: 0 !important }
[contenteditable=true], [contenteditable=true] * { user-select: text; -webkit-user-select: text; cursor: text !important }
`;
/** On a page this would bring hidden menus and lightboxes in front of the text. */
const REACHABLE = "* { pointer-events: auto !important }";
const ARROWS: Record<string, Point | undefined> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/** A cell moves with its table, and a line of SVG text with its label. */
const movedFor = (element: Element): Element => element.closest("table, text") ?? element;

/** Turns the pointer and the keys into gestures on the document's elements. */
export class FrameEditor {
  readonly #report: (report: FrameReport) => void;
  readonly #drawMarks = createOverlay();
  readonly #sheet = new CSSStyleSheet();
  #update: EditingUpdate;
  #gestures: number;
  #selected?: Element;
  #hovered?: Element;
  #typing?: Typing;
  #drag?: Press;

  constructor(update: EditingUpdate, report: (report: FrameReport) => void) {
    this.#update = update;
    this.#gestures = update.editing.seen;
    this.#report = report;
    document.adoptedStyleSheets = [this.#sheet];
    addEventListener("pointerdown", (event) => this.#press(event));
    addEventListener("pointermove", (event) => this.#move(event));
    addEventListener("pointerup", (event) => this.#release(event));
    addEventListener("pointercancel", () => this.#cancelDrag());
    addEventListener("keydown", (event) => this.#pressKey(event));
    addEventListener("dragstart", (event) => event.preventDefault());
    addEventListener("compositionend", () => setTimeout(() => this.#show()));
    for (const type of ["load", "scroll", "input"]) document.addEventListener(type, () => this.#draw(), true);
    document.fonts.addEventListener("loadingdone", () => this.#draw());
    document.documentElement.addEventListener("pointerleave", () => this.#hover(undefined));
  }

  receive(update: EditingUpdate): void {
    const { sought } = update.editing;
    const isNew = sought !== this.#update.editing.sought;
    this.#update = update;
    this.#show();
    const element = isNew && sought ? elementBy(sought) : undefined;
    element?.scrollIntoView({ block: "center" });
    if (element) this.#hover(element);
  }

  #send = (gesture: Gesture): void => this.#report({ type: "gesture", count: ++this.#gestures, gesture });

  /** Shows the latest update, unless that would take back a gesture or interrupt one. */
  #show(): void {
    const { seen, selected, mayEdit } = this.#update.editing;
    if (seen < this.#gestures || this.#drag || this.#typing?.isComposing) return;
    const next = parse(this.#update);
    const typed = selected.isTyping && mayEdit ? elementWith(selected.id, next) : undefined;
    const show = (): Element => {
      showStill(next);
      if (this.#update.editing.flows) revealWaiting();
      this.#selected = elementWith(selected.id);
      return this.#selected ?? document.body;
    };
    // A list item that Enter has just made has no id yet.
    if (typed && this.#typing && ["", selected.id].includes(idOf(this.#typing.element)))
      this.#typing.across(typed, show);
    else {
      this.#endTyping();
      const element = show();
      if (typed) this.#typing = new Typing(element, undefined, this.#send);
    }
    this.#draw();
  }

  #draw(): void {
    const { scale, peers, mayEdit, flows } = this.#update.editing;
    if (this.#typing) this.#selected = this.#typing.element;
    const selected = this.#selected;
    const hides = this.#typing && this.#typing.field !== selected;
    const own = `${flows ? "" : "touch-action: none;"} ${hides ? "opacity: 0 !important" : ""}`;
    this.#sheet.replaceSync(
      `${flows ? "" : REACHABLE} ${CSS} [${SOURCE}="${selected ? idOf(selected) : ""}"] { ${own} }`,
    );
    const isMovable = mayEdit && !flows && selected !== undefined && !isBackdrop(selected);
    const [hovered, lines] = [this.#hovered, this.#drag?.lines ?? {}];
    this.#drawMarks({
      scale,
      peers,
      hovered,
      selected,
      lines,
      isMovable,
      isResizable: isMovable && isResizable(selected),
    });
    if (!this.#drag) this.#report({ type: "measured", measured: selected && measure(selected) });
  }

  #endTyping(): void {
    this.#typing?.end();
    this.#typing = undefined;
  }

  /** With `typing`, an element that has text is opened for it: at that point, or with all of it selected. */
  #select(element: Element | undefined, typing?: { at?: Point }): void {
    const { mayEdit, filled } = this.#update.editing;
    const isTyping = Boolean(typing && element && mayEdit && hasText(element) && !element.closest(filled));
    this.#endTyping();
    this.#selected = element;
    this.#send({ type: "select", selected: { id: element && idOf(element), isTyping } });
    if (element && isTyping) this.#typing = new Typing(element, typing?.at, this.#send);
    this.#draw();
  }

  #hover(element: Element | undefined): void {
    if (element === this.#hovered) return;
    this.#hovered = element;
    this.#draw();
  }

  #press(event: PointerEvent): void {
    if (event.button !== 0 || this.#typing?.holds(event.target)) return;
    const { mayEdit, scale, flows } = this.#update.editing;
    const [selected, hit] = [this.#selected, elementAt(event)];
    const isOnMarks = isOverlay(event.target);
    const holds = selected && !isBackdrop(selected) && (isOnMarks || selected.contains(hit ?? null));
    const grabbed = holds ? selected : hit;
    this.#drag = new Press(
      event,
      mayEdit && !flows && grabbed && !isBackdrop(grabbed) ? movedFor(grabbed) : undefined,
      scale,
    );
    document.documentElement.setPointerCapture(event.pointerId);
    // A click on the outline leaves the text, and keeps the element.
    if (isOnMarks) this.#select(selected);
  }

  #move(event: PointerEvent): void {
    const drag = this.#drag;
    if (!drag) {
      const element = elementAt(event);
      this.#hover(element && !isBackdrop(element) ? element : undefined);
      return;
    }
    drag.follow(event);
    if (!drag.changes) return;
    this.#hovered = undefined;
    if (this.#selected !== drag.element || this.#typing) this.#select(drag.element);
    this.#draw();
  }

  #release(event: PointerEvent): void {
    const drag = this.#drag;
    if (!drag) return;
    this.#drag = undefined;
    if (drag.changes) this.#send({ type: "change", changes: drag.changes });
    else if (drag.isOnOverlay) this.#show();
    else this.#select(elementAt(event), { at: event });
    this.#draw();
  }

  #cancelDrag(): void {
    this.#drag = undefined;
    this.#show();
  }

  #pressKey(event: KeyboardEvent): void {
    const { key, code, ctrlKey, metaKey, shiftKey, altKey } = event;
    const selected = this.#selected;
    const edited = this.#update.editing.mayEdit && !this.#typing && selected && !isBackdrop(selected) && selected;
    const [arrow, step] = [this.#update.editing.flows ? undefined : ARROWS[key], shiftKey ? 10 : 1];
    const isCommand = (ctrlKey || metaKey) && !altKey && /^[zyd]$/i.test(key);
    if (event.isComposing) return;
    if (key === "Escape" && this.#drag) this.#cancelDrag();
    else if (key === "Escape" && selected) this.#select(this.#typing && selected);
    else if (edited && key === "Enter") this.#select(edited, {});
    else if (edited && /^(?:Delete|Backspace)$/.test(key)) this.#send({ type: "remove" });
    else if (edited && arrow)
      this.#send({ type: "change", changes: mover(movedFor(edited))({ x: arrow.x * step, y: arrow.y * step }) });
    else if (this.#update.editing.flows && /^(?:Arrow|Page)/.test(key)) return;
    else if (isCommand || (!this.#typing && /^(?:Escape|Arrow|Page)/.test(key)))
      this.#report({ type: "key", press: { key, code, ctrlKey, metaKey, shiftKey, altKey } });
    else return;
    event.preventDefault();
    this.#draw();
  }
}
