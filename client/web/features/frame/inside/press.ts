import type { Point } from "../../../../../projections/values/geometry.ts";
import type { ElementChange } from "./messages.ts";
import { isOverlay } from "./overlay.ts";
import { mover, type Placer, resizer } from "./placing.ts";
import { type SnapLines, snapper } from "./snapping.ts";

/** In pixels on screen. */
const SLACK = 4;
const SNAP_REACH = 5;

/** One press of the pointer. It is a click until it has moved, and then moves or resizes its element. */
export class Press {
  readonly element?: Element;
  readonly isOnOverlay: boolean;
  changes?: ElementChange[];
  lines: SnapLines = {};
  readonly #start: Point;
  readonly #handle?: Point;
  readonly #scale: number;
  #begun?: { place: Placer; snap: ReturnType<typeof snapper> };

  constructor(event: PointerEvent, element: Element | undefined, scale: number) {
    const [target] = event.composedPath();
    const [x, y] = (target instanceof HTMLElement && target.dataset.handle?.split(" ").map(Number)) || [];
    this.element = element;
    this.isOnOverlay = isOverlay(event.target);
    this.#start = { x: event.x, y: event.y };
    this.#handle = x === undefined || y === undefined ? undefined : { x, y };
    this.#scale = scale;
  }

  /** Shift keeps a move to one axis, and Alt stops it from snapping. */
  follow({ x, y, shiftKey, altKey }: PointerEvent): void {
    const { element } = this;
    const moved = { x: x - this.#start.x, y: y - this.#start.y };
    if (!element || (!this.#begun && Math.hypot(moved.x, moved.y) * this.#scale < SLACK)) return;
    this.#begun ??= {
      place: this.#handle ? resizer(element, this.#handle) : mover(element),
      snap: snapper(element, SNAP_REACH / this.#scale),
    };
    if (shiftKey && !this.#handle) moved[Math.abs(moved.x) < Math.abs(moved.y) ? "x" : "y"] = 0;
    const { by, lines } = this.#handle || altKey ? { by: moved, lines: {} } : this.#begun.snap(moved);
    this.lines = lines;
    this.changes = this.#begun.place(by);
  }
}
