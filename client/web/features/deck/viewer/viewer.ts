import "./viewer.css";

/** The size at which a slide is laid out, in CSS pixels. The viewer scales it to fit. */
const WIDTH = 1280;
const HEIGHT = 720;
const SWIPE_PIXELS = 48;

const STEPS: Record<string, number> = {
  ArrowRight: 1,
  ArrowDown: 1,
  PageDown: 1,
  " ": 1,
  ArrowLeft: -1,
  ArrowUp: -1,
  PageUp: -1,
  Home: -Infinity,
  End: Infinity,
};

const ICONS = {
  previous: "m15 18-6-6 6-6",
  next: "m9 18 6-6-6-6",
  fullScreen: "M8 3H3v5M21 8V3h-5M3 16v5h5M16 21h5v-5",
};

export interface DeckViewerOptions {
  count: number;
  /** From 0. */
  start?: number;
  /** Makes the element of a slide, such as a sandboxed frame. Only the shown slide and its neighbours are kept. */
  slideAt(index: number): HTMLElement;
  onShow?(index: number): void;
}

const part = (name: string): HTMLDivElement =>
  Object.assign(document.createElement("div"), { className: `deck-viewer-${name}` });

function iconButton(label: string, path: string, onclick: () => void): HTMLButtonElement {
  const button = Object.assign(document.createElement("button"), { type: "button", title: label, onclick });
  button.ariaLabel = label;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${path}"/></svg>`;
  return button;
}

/** Shows a deck one slide at a time, with keys, swipes and full screen. It needs no framework, and fills its parent. */
export class DeckViewer {
  readonly element = part("root");
  /** Lies exactly over the slide and is not scaled, for pins or a pointer. */
  readonly overlay = part("overlay");
  readonly #options: DeckViewerOptions;
  readonly #slides = new Map<number, HTMLElement>();
  readonly #scaled = part("scaled");
  readonly #counter = Object.assign(part("counter"), { role: "status" });
  readonly #previous = iconButton("Previous slide", ICONS.previous, () => this.show(this.#index - 1));
  readonly #next = iconButton("Next slide", ICONS.next, () => this.show(this.#index + 1));
  readonly #closing = new AbortController();
  readonly #resizing: ResizeObserver;
  #index = -1;
  #count: number;

  constructor(options: DeckViewerOptions) {
    this.#options = options;
    this.#count = options.count;
    const [stage, frame, controls] = [part("stage"), part("frame"), part("controls")];
    frame.append(this.#scaled, this.overlay);
    stage.append(frame);
    controls.append(this.#previous, this.#counter, this.#next);
    // An iPhone gives the full screen only to videos.
    if (document.fullscreenEnabled)
      controls.append(iconButton("Full screen", ICONS.fullScreen, () => void this.toggleFullScreen()));
    this.element.append(stage, controls);
    this.element.tabIndex = -1;

    this.#resizing = new ResizeObserver(([entry]) => {
      const { width = 0, height = 0 } = entry?.contentRect ?? {};
      frame.style.setProperty("--scale", `${Math.min(width / WIDTH, height / HEIGHT)}`);
    });
    this.#resizing.observe(stage);
    this.#followSwipes(stage);
    addEventListener("keydown", (event) => this.#press(event), this.#closing);
    // A click in a slide's frame moves the focus there, where the keys would not be heard.
    const takeFocus = (): void => {
      if (this.#scaled.contains(document.activeElement)) this.element.focus();
    };
    addEventListener("blur", () => setTimeout(takeFocus), this.#closing);
    this.show(options.start ?? 0);
  }

  get index(): number {
    return this.#index;
  }

  /** An index beyond either end shows the slide at that end. Give `count` if the deck has grown or shrunk. */
  show(wanted: number, count = this.#count): void {
    const { slideAt, onShow } = this.#options;
    const index = Math.max(0, Math.min(count - 1, wanted));
    if (index === this.#index && count === this.#count) return;
    [this.#index, this.#count] = [index, count];
    for (const near of [index, index + 1, index - 1]) {
      if (near >= 0 && near < count && !this.#slides.has(near))
        this.#slides.set(near, this.#scaled.appendChild(slideAt(near)));
    }
    for (const [at, slide] of this.#slides) {
      slide.inert = at !== index;
      if (Math.abs(at - index) <= 1) continue;
      slide.remove();
      this.#slides.delete(at);
    }
    this.#counter.textContent = `${index + 1} / ${count}`;
    this.#previous.disabled = index === 0;
    this.#next.disabled = index === count - 1;
    onShow?.(index);
  }

  toggleFullScreen(): Promise<void> {
    return document.fullscreenElement ? document.exitFullscreen() : this.element.requestFullscreen();
  }

  close(): void {
    this.#closing.abort();
    this.#resizing.disconnect();
    this.element.remove();
  }

  #press(event: KeyboardEvent): void {
    const { key, target } = event;
    const ownsKey = key === " " ? "input, textarea, select, button, summary" : "input, textarea, select";
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof HTMLElement && (target.isContentEditable || target.matches(ownsKey))) return;
    const step = key === " " && event.shiftKey ? -1 : STEPS[key];
    if (step) this.show(this.#index + step);
    else if (key.toLowerCase() === "f" && document.fullscreenEnabled) void this.toggleFullScreen();
    else return;
    event.preventDefault();
  }

  #followSwipes(stage: HTMLElement): void {
    let start: PointerEvent | undefined;
    stage.addEventListener("pointerdown", (event) => {
      start = event.isPrimary && !event.defaultPrevented ? event : undefined;
    });
    stage.addEventListener("pointerup", ({ clientX, clientY }) => {
      const [across, down] = start ? [clientX - start.clientX, clientY - start.clientY] : [0, 0];
      if (Math.abs(across) > Math.max(SWIPE_PIXELS, Math.abs(down))) this.show(this.#index - Math.sign(across));
      start = undefined;
    });
  }
}
