import type { Box } from "../../../../../projections/values/geometry.ts";
import { leavesOf, pointAt, textOfLeaf } from "./dom-text.ts";
import type { PeerMark } from "./messages.ts";
import { elementWith } from "./picking.ts";
import type { SnapLines } from "./snapping.ts";

/** `--px` is one pixel on screen. The shadow root keeps the document's CSS out. */
const CSS = `
:host { all: initial !important; position: fixed !important; z-index: 2147483647 !important }
div { --color: #5563f0; position: fixed; box-sizing: border-box; pointer-events: none }
.hovered { outline: var(--px) dashed var(--color) }
.selected, .peer { outline: calc(2 * var(--px)) solid var(--color) }
.line, .caret { outline: var(--px) solid var(--color) }
.line { --color: #f0457a }
.peer::before { content: attr(data-name); position: absolute; bottom: 100%; right: 0; padding: 0 0.4em; background: var(--color); color: white; font: 600 calc(11 * var(--px)) / 1.5 system-ui; white-space: nowrap }
.edge, .handle { pointer-events: auto; touch-action: none; cursor: move }
.handle { padding: calc(5 * var(--px)); margin: calc(-5 * var(--px)); border: var(--px) solid var(--color); border-radius: 30%; background: white }
@media (pointer: coarse) { .handle::before { content: ""; position: absolute; inset: calc(-8 * var(--px)) } }
`;

export interface Marks {
  scale: number;
  hovered?: Element;
  selected?: Element;
  isMovable: boolean;
  isResizable: boolean;
  lines: SnapLines;
  peers: PeerMark[];
}

function mark(className: string, { x, y, width, height }: Box): HTMLElement {
  const element = Object.assign(document.createElement("div"), { className });
  element.style.cssText = `left: ${x}px; top: ${y}px; width: ${width}px; height: ${height}px`;
  return element;
}

/** Strips just outside a box, by which it can be dragged while its text takes the pointer. */
const edgesOf = ({ x, y, width, height }: Box, thickness: number): HTMLElement[] =>
  [
    { x, y: y - thickness, width, height: thickness },
    { x, y: y + height, width, height: thickness },
    { x: x - thickness, y, width: thickness, height },
    { x: x + width, y, width: thickness, height },
  ].map((strip) => mark("edge", strip));

const handlesOf = ({ x, y, width, height }: Box): HTMLElement[] =>
  [-1, 0, 1].flatMap((down) =>
    [-1, 0, 1].flatMap((across) => {
      if (across === 0 && down === 0) return [];
      const centre = { x: x + (width * (across + 1)) / 2, y: y + (height * (down + 1)) / 2 };
      const handle = mark("handle", { ...centre, width: 0, height: 0 });
      handle.dataset.handle = `${across} ${down}`;
      handle.style.cursor = `${["n", "", "s"][down + 1]}${["w", "", "e"][across + 1]}-resize`;
      return handle;
    }),
  );

function peerMarks({ id, name, color, caret }: PeerMark): HTMLElement[] {
  const element = elementWith(id);
  if (!element) return [];
  const outline = mark("peer", element.getBoundingClientRect());
  outline.dataset.name = name;
  const marks = [outline];
  if (caret !== undefined) {
    const visible = [...leavesOf(element).map(textOfLeaf).join("").matchAll(/\S/g)];
    const range = new Range();
    range.setStart(...pointAt(element, (visible[caret - 1]?.index ?? (visible[0]?.index ?? 0) - 1) + 1));
    marks.push(mark("caret", range.getBoundingClientRect()));
  }
  for (const each of marks) each.style.setProperty("--color", color);
  return marks;
}

export const isOverlay = (target: EventTarget | null): boolean =>
  target instanceof Element && target.localName === "editing-overlay";

/** Draws outlines, handles and other people's carets over the document. Returns the function that draws them anew. */
export function createOverlay(): (marks: Marks) => void {
  const host = document.documentElement.appendChild(document.createElement("editing-overlay"));
  const root = host.attachShadow({ mode: "open" });
  const sheet = new CSSStyleSheet();
  sheet.replaceSync(CSS);
  root.adoptedStyleSheets = [sheet];
  return ({ scale, hovered, selected, isMovable, isResizable, lines, peers }) => {
    const box = selected?.getBoundingClientRect();
    host.style.setProperty("--px", `${1 / scale}px`);
    root.replaceChildren(
      ...peers.flatMap(peerMarks),
      ...(hovered && hovered !== selected ? [mark("hovered", hovered.getBoundingClientRect())] : []),
      ...(box ? [mark("selected", box)] : []),
      ...(box && isMovable ? edgesOf(box, 7 / scale) : []),
      ...(box && isResizable ? handlesOf(box) : []),
      ...(lines.x === undefined ? [] : [mark("line", { x: lines.x, y: 0, width: 0, height: innerHeight })]),
      ...(lines.y === undefined ? [] : [mark("line", { x: 0, y: lines.y, width: innerWidth, height: 0 })]),
    );
  };
}
