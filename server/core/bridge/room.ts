import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import { eventsSince, LogDiverged } from "../../../events/catch-up.ts";
import { nextTurn } from "../../../events/event-loop.ts";
import { load } from "../../../events/replay.ts";
import { isSnapshotDue, SHORT_TAIL, saveSnapshot } from "../../../events/snapshots.ts";
import type { Blob, Store, Stream } from "../../../events/store.ts";
import type { Canvas, CanvasOverlay } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import type { LoggedEvent } from "../../../schema/events.ts";
import type { StampedPresence } from "../../../schema/presence.ts";
import type { Receipt } from "../../../schema/proposal.ts";
import type { Submission } from "./batch.ts";
import { captureLaneRollback, type Written, write } from "./commit.ts";
import { Queue } from "./queue.ts";
import type { RateLimit } from "./rate-limit.ts";

/** A commit that has just been stored. The canvases are good only until the listener returns. */
export interface Stored {
  project: string;
  events: LoggedEvent[];
  before: Canvas;
  after: CanvasOverlay;
  seconds: number;
}

/** What every room of a server does, for those who measure it. */
export type CommitObserver = EventEmitter<{ stored: [Stored]; answered: [Receipt[]]; rewound: [LogDiverged] }>;

export interface RoomServices {
  store: Store;
  activity: CommitObserver;
  rate: RateLimit;
  log: Logger;
  /** What the server offers, as it is stored with each step of an agent. */
  manifest: Blob;
}

/**
 * An open project, and this server's only writer of its log.
 *
 *     submit -> queue -> [lock, catch up] -> decide on a trial -> store -> merge -> "membership" -> "committed" -> receipts
 *
 * One commit is in flight at a time, and whatever arrives meanwhile shares the next. `canvas` only ever holds what is
 * stored. "membership" comes before "committed" so that a revoked member is gone before anything more is broadcast.
 * The steps in brackets are for a store that other servers share. Their events are announced like this server's own.
 */
export class Room extends EventEmitter<{
  membership: [];
  committed: [events: LoggedEvent[]];
  presence: [run: string];
}> {
  readonly id: string;
  readonly clientId: number;
  readonly canvas: Canvas;
  /** The presence of runs, which have no socket, by their ids. "presence" tells whose entry has changed. */
  readonly present = new Map<string, StampedPresence>();
  readonly #services: RoomServices;
  readonly #queue = new Queue();
  #hash: string;
  #lastSnapshot: number;
  /** After a failed commit the log may be ahead of `canvas`. */
  #inDoubt = false;
  #isRewound = false;
  /** Commits and catch-ups take turns. */
  #busy: Promise<unknown> = Promise.resolve();
  #catchingUp?: Promise<void>;
  #draining?: Promise<void>;
  #saving?: Promise<void>;

  static async open(stream: Stream, services: RoomServices): Promise<Room> {
    const { canvas, lastSnapshot } = await load(services.store, stream.id, stream.head);
    return new Room(stream, canvas, lastSnapshot, services);
  }

  private constructor({ id, clientId, hash }: Stream, canvas: Canvas, lastSnapshot: number, services: RoomServices) {
    super();
    this.setMaxListeners(0);
    this.id = id;
    this.clientId = clientId;
    this.canvas = canvas;
    this.#hash = hash;
    this.#lastSnapshot = lastSnapshot;
    this.#services = services;
  }

  submit(submission: Submission): Promise<Receipt> {
    return new Promise((answer) => {
      this.#queue.add(submission, answer);
      this.#draining ??= this.#drain();
    });
  }

  /** Brings in what other servers have committed so far. */
  catchUp(): Promise<void> {
    const { store } = this.#services;
    this.#catchingUp ??= this.#next(async () => {
      this.#catchingUp = undefined;
      await this.#follow(store, await store.stream(this.id));
    });
    return this.#catchingUp;
  }

  get hash(): string {
    return this.#hash;
  }

  #next<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#busy.then(work);
    this.#busy = done.catch(() => undefined);
    return done;
  }

  async #drain(): Promise<void> {
    while (!this.#queue.isEmpty) {
      // Lets every socket that is ready add its proposals to this commit.
      await nextTurn();
      await this.#next(() => this.#settle());
    }
    this.#draining = undefined;
  }

  async #settle(): Promise<void> {
    const waiting = this.#queue.take();
    const submissions = waiting.map(({ submission }) => submission);
    const failed = captureLaneRollback(submissions);
    const receipts = await this.#commit(submissions).catch((err) => {
      this.#services.log.error({ err, project: this.id }, "A commit failed");
      this.#inDoubt = true;
      this.catchUp().catch(() => undefined);
      return failed();
    });
    for (const [index, receipt] of receipts.entries()) waiting[index]?.answer(receipt);
    this.#services.activity.emit("answered", receipts);
  }

  async #write(submissions: Submission[]): Promise<Written> {
    const { store, rate, manifest } = this.#services;
    const ground = () => ({ project: this.id, canvas: this.canvas, hash: this.#hash, rate, manifest });
    if (store.peers) {
      return store.peers.withStreamLock(this.id, async (turn) => {
        await this.#follow(turn.store, turn.stream);
        return write(turn, ground(), submissions);
      });
    }
    if (this.#inDoubt) await this.#follow(store, await store.stream(this.id));
    return write({ store, holds: async () => true }, ground(), submissions);
  }

  async #commit(submissions: Submission[]): Promise<Receipt[]> {
    const began = performance.now();
    const { receipts, events, overlay } = await this.#write(submissions);
    if (events.length === 0) return receipts;
    const seconds = (performance.now() - began) / 1_000;
    this.#services.activity.emit("stored", { project: this.id, events, before: this.canvas, after: overlay, seconds });
    overlay.merge();
    this.#announce(events);
    if (isSnapshotDue(this.canvas, this.#lastSnapshot)) this.#takeSnapshot();
    return receipts;
  }

  async #follow(store: Store, stream: Stream | undefined): Promise<void> {
    const known = { head: this.canvas.seq, hash: this.#hash };
    const events = stream && (await eventsSince(store, stream, known).catch((error) => this.#doubt(error)));
    this.#inDoubt = false;
    if (!events) {
      // The event that told of it went with the log.
      this.canvas.project = { ...this.canvas.project, deleted: true };
      this.emit("membership");
    } else if (events.length > 0) {
      fold(events, this.canvas);
      this.#announce(events);
    }
  }

  #doubt(error: unknown): never {
    if (error instanceof LogDiverged) {
      this.#isRewound = true;
      this.#services.activity.emit("rewound", error);
    }
    throw error;
  }

  #announce(events: LoggedEvent[]): void {
    this.#hash = events.at(-1)?.hash ?? this.#hash;
    if (events.some(({ type }) => type.startsWith("member.") || type === "project.deleted")) this.emit("membership");
    this.emit("committed", events);
  }

  #takeSnapshot(): void {
    const { store, log } = this.#services;
    this.#lastSnapshot = this.canvas.seq;
    const saving = saveSnapshot(store, this.id, this.canvas).catch((err) =>
      log.warn({ err }, "A snapshot was not saved"),
    );
    this.#saving = this.#saving?.then(() => saving) ?? saving;
  }

  async close(): Promise<void> {
    await this.#draining;
    await this.#busy;
    if (!this.#isRewound && this.canvas.seq - this.#lastSnapshot > SHORT_TAIL) this.#takeSnapshot();
    await this.#saving;
  }
}
