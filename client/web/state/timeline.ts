import { createStore, type StoreApi } from "zustand";
import { overlayOn } from "../../../projections/canvas/canvas.ts";
import { type Canvas, diff, fold, type LoggedEvent, type Project } from "../../sdk/index.ts";
import { attempt } from "../ui/notices.tsx";
import { eventsBetween } from "./log.ts";
import type { PastView } from "./state.ts";

/** Scrubbing within a block of events asks nothing of the server. */
const BLOCK = 500;
const MAX_BLOCKS = 6;
const FRAME_MS = 280;
/** The duration of a playback frame that leaves the canvas unchanged, as most of an agent's events do. */
const IDLE_FRAME_MS = 30;
/** Playback skips ahead so that a project of any length takes at most about this many frames. */
const MAX_FRAMES = 200;

interface Block {
  until: number;
  contents: Promise<[{ canvas: Canvas }, LoggedEvent[]]>;
}

interface Position {
  /** The event that was last asked for. Without it, the present. */
  seq?: number;
  playing: boolean;
}

/** Loads and shows earlier states of a project, and plays its history back. */
export class Timeline {
  readonly store: StoreApi<Position> = createStore<Position>(() => ({ playing: false }));
  readonly #project: Project;
  readonly #show: (past?: PastView) => void;
  readonly #blocks = new Map<number, Block>();
  #playback?: object;

  constructor(project: Project, show: (past?: PastView) => void) {
    this.#project = project;
    this.#show = show;
    project.on("reset", () => {
      this.#blocks.clear();
      // The moment on show may hold something that has just been erased.
      const { seq } = this.store.getState();
      if (seq !== undefined) void this.seek(seq);
    });
  }

  /** The earliest event whose canvas the member may see. */
  get start(): number {
    return this.#project.me.since ?? 0;
  }

  async canvasAt(seq: number): Promise<Canvas> {
    const [{ canvas }, events] = await this.#blockOf(seq);
    return fold(
      events.filter((event) => event.seq <= seq),
      overlayOn(canvas),
    );
  }

  /** Shows the canvas after event `seq`, and marks what changed after `from`: by default, in that event's proposal. */
  async seek(seq: number, from?: number): Promise<void> {
    this.pause();
    await this.#go(Math.max(this.start, Math.min(seq, this.#project.confirmed.seq)), from);
  }

  /** Goes to the nearest end of a proposal, in the direction of travel. Nobody ever saw the states inside one. */
  async scrub(seq: number): Promise<void> {
    const goesBack = seq < (this.store.getState().seq ?? this.#project.confirmed.seq);
    this.pause();
    this.store.setState({ seq });
    const moment = await attempt(async () => (goesBack && (await this.#endBefore(seq))) || this.#endOfProposal(seq));
    if (moment !== undefined && this.store.getState().seq === seq) await this.seek(moment);
  }

  leave(): void {
    this.pause();
    this.store.setState({ seq: undefined });
    this.#show();
  }

  async play(): Promise<void> {
    const playback = {};
    const head = this.#project.confirmed.seq;
    const start = this.store.getState().seq ?? head;
    this.#playback = playback;
    this.store.setState({ playing: true });
    for (let seq = start < head ? start : this.start; seq < head && this.#playback === playback; ) {
      const target = Math.min(head, seq + Math.ceil((head - this.start) / MAX_FRAMES));
      const next = await attempt(() => this.#endOfProposal(target));
      if (next === undefined || this.#playback !== playback) break;
      const { nodes = [], edges = [] } = (await this.#go(next, seq))?.changes ?? {};
      await new Promise((resolve) => setTimeout(resolve, nodes.length + edges.length > 0 ? FRAME_MS : IDLE_FRAME_MS));
      seq = next;
    }
    if (this.#playback === playback) this.pause();
  }

  pause(): void {
    this.#playback = undefined;
    this.store.setState({ playing: false });
  }

  async #go(seq: number, from?: number): Promise<PastView | undefined> {
    this.store.setState({ seq });
    const past = await attempt(async () => {
      const before = await this.canvasAt(from ?? (await this.#endBefore(seq - 1)));
      const canvas = await this.canvasAt(seq);
      return { canvas, changes: diff(before, canvas) };
    });
    if (this.store.getState().seq !== seq) return undefined;
    if (past) this.#show(past);
    else this.leave();
    return past;
  }

  /** The last event up to `seq` that ends a proposal, or `start`. */
  async #endBefore(seq: number): Promise<number> {
    if (seq <= this.start) return this.start;
    const [{ canvas }, events] = await this.#blockOf(seq);
    return events.findLast((event) => event.last && event.seq <= seq)?.seq ?? this.#endBefore(canvas.seq);
  }

  async #endOfProposal(seq: number): Promise<number> {
    const [, events] = await this.#blockOf(seq);
    const next = (events.at(-1)?.seq ?? seq) + 1;
    const end = events.find((event) => event.last && event.seq >= seq)?.seq;
    return end ?? (next > this.#project.confirmed.seq ? seq : this.#endOfProposal(next));
  }

  #blockOf(seq: number): Block["contents"] {
    const start = Math.max(this.start, (Math.ceil(seq / BLOCK) - 1) * BLOCK);
    const known = this.#blocks.get(start);
    if (known && known.until >= seq) return known.contents;
    const { api, id, confirmed } = this.#project;
    const until = Math.min(start + BLOCK, confirmed.seq);
    const contents = Promise.all([api.replay(id, start), eventsBetween(this.#project, start, until)]);
    contents.catch(() => this.#blocks.delete(start));
    this.#blocks.set(start, { until, contents });
    const [oldest = start] = this.#blocks.keys();
    if (this.#blocks.size > MAX_BLOCKS) this.#blocks.delete(oldest);
    return contents;
  }
}
