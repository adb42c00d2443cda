import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import { eventsSince, LogDiverged } from "../../../events/catch-up.ts";
import { nextTurn } from "../../../events/event-loop.ts";
import type { LockedStream } from "../../../events/peers.ts";
import { load } from "../../../events/replay.ts";
import { isSnapshotDue, SHORT_TAIL, saveSnapshot } from "../../../events/snapshots.ts";
import type { Blob, Store, Stream } from "../../../events/store.ts";
import type { Canvas, CanvasOverlay } from "../../../projections/canvas/canvas.ts";
import { fold } from "../../../projections/canvas/fold.ts";
import type { LoggedEvent } from "../../../schema/events.ts";
import type { StampedPresence } from "../../../schema/presence.ts";
import type { Proposal, Receipt } from "../../../schema/proposal.ts";
import type { Submission } from "./batch.ts";
import { captureLaneRollback, decideAndAppend, UNAVAILABLE } from "./commit.ts";
import { Queue, type QueuedSubmission } from "./queue.ts";
import type { RateLimit } from "./rate-limit.ts";
import { draftUndo } from "./undo-draft.ts";

/** A commit that has just been stored. The canvases are valid only until the listener returns. */
export interface Stored {
  project: string;
  events: LoggedEvent[];
  before: Canvas;
  after: CanvasOverlay;
  seconds: number;
}

/** Reports the commits of all rooms to metrics and health checks. */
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
 *     submit -> queue -> [lock, catch up] -> decide on an overlay -> store -> merge -> "membership" -> "committed" -> receipts
 *
 * One commit is in flight at a time, and whatever arrives meanwhile shares the next. `canvas` only ever holds what is
 * stored. "membership" comes before "committed" so that a revoked member is gone before anything more is broadcast.
 * The steps in brackets are for a store that other servers share. Their events are announced like this server's own.
 */
export class Room extends EventEmitter<{
  membership: [];
  committed: [events: LoggedEvent[]];
  /** The log has been rewritten, and the room has a new `canvas` and `clientId`. */
  erased: [];
  presence: [run: string];
}> {
  readonly id: string;
  clientId: number;
  canvas: Canvas;
  /** The presence of runs, which have no socket, by their ids. "presence" tells whose entry has changed. */
  readonly present = new Map<string, StampedPresence>();
  readonly #services: RoomServices;
  readonly #queue = new Queue();
  #hash: string;
  #lastSnapshot: number;
  /** After a failed commit the log may be ahead of `canvas`. */
  #mayLag = false;
  #isRewound = false;
  /** Commits and catch-ups run one at a time. */
  #busy: Promise<unknown> = Promise.resolve();
  #catchingUp?: Promise<void>;
  #committing?: Promise<void>;
  #saving?: Promise<void>;

  static async open(stream: Stream, services: RoomServices): Promise<Room> {
    const { canvas, lastSnapshot } = await load(services.store, stream.id, stream.head, stream.clientId);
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
      this.#committing ??= this.#commitUntilIdle();
    });
  }

  /** Brings in what other servers have committed so far. */
  catchUp(): Promise<void> {
    const { store } = this.#services;
    this.#catchingUp ??= this.#exclusively(async () => {
      this.#catchingUp = undefined;
      await this.#follow(store, await store.stream(this.id));
    });
    return this.#catchingUp;
  }

  /** Runs `work`, which rewrites the log, between two commits and with the canvas at its head. Then reads the log again. */
  rewrite<Result>(work: (store: Store) => Promise<Result>): Promise<Result> {
    const { store } = this.#services;
    return this.#exclusively(() =>
      this.#atHead((log) => work(log.store)).finally(async () => {
        this.#mayLag = true;
        await this.#follow(store, await store.stream(this.id));
      }),
    );
  }

  /** Prepares a proposal that has `undoes`. If the log cannot be read, it is refused for now. */
  draftUndo(actor: string, proposal: Proposal): Promise<Submission["draft"]> {
    return draftUndo(this.#services.store, this.id, actor, proposal).catch((err) => {
      this.#services.log.error({ err, project: this.id }, "The log could not be read for an undo");
      return () => UNAVAILABLE;
    });
  }

  get hash(): string {
    return this.#hash;
  }

  #exclusively<Result>(work: () => Promise<Result>): Promise<Result> {
    const done = this.#busy.then(work);
    this.#busy = done.catch(() => undefined);
    return done;
  }

  async #commitUntilIdle(): Promise<void> {
    while (!this.#queue.isEmpty) {
      // Lets every socket that is ready add its proposals to this commit.
      await nextTurn();
      await this.#exclusively(() => this.#commit(this.#queue.take()));
    }
    this.#committing = undefined;
  }

  /** One pass through the diagram above. Every submission gets a receipt, even if storage fails. */
  async #commit(queued: QueuedSubmission[]): Promise<void> {
    const { activity, log, rate, manifest } = this.#services;
    const submissions = queued.map(({ submission }) => submission);
    const rollBack = captureLaneRollback(submissions);
    const began = performance.now();
    let receipts: Receipt[];
    try {
      const { events, overlay, ...decided } = await this.#atHead((log) =>
        decideAndAppend(log, { project: this.id, canvas: this.canvas, hash: this.#hash, rate, manifest }, submissions),
      );
      receipts = decided.receipts;
      if (events.length > 0) {
        const seconds = (performance.now() - began) / 1_000;
        activity.emit("stored", { project: this.id, events, before: this.canvas, after: overlay, seconds });
        overlay.merge();
        this.#announce(events);
        if (isSnapshotDue(this.canvas, this.#lastSnapshot)) this.#takeSnapshot();
      }
    } catch (err) {
      log.error({ err, project: this.id }, "A commit failed");
      this.#mayLag = true;
      this.catchUp().catch(() => undefined);
      receipts = rollBack();
    }
    for (const [index, receipt] of receipts.entries()) queued[index]?.answer(receipt);
    activity.emit("answered", receipts);
  }

  /** Runs `work` with the canvas at the log's head, holding the log's lock if other servers share the store. */
  async #atHead<Result>(work: (log: Omit<LockedStream, "stream">) => Promise<Result>): Promise<Result> {
    const { store } = this.#services;
    if (store.peers) {
      return store.peers.withStreamLock(this.id, async (locked) => {
        await this.#follow(locked.store, locked.stream);
        return work(locked);
      });
    }
    if (this.#mayLag) await this.#follow(store, await store.stream(this.id));
    return work({ store, holds: async () => true });
  }

  async #follow(store: Store, stream: Stream | undefined): Promise<void> {
    const known = { head: this.canvas.seq, hash: this.#hash };
    const events = stream && (await eventsSince(store, stream, known).catch((error) => this.#reportDivergence(error)));
    const isRewritten = events && stream.clientId !== this.clientId;
    const reloaded = isRewritten && (await load(store, this.id, stream.head, stream.clientId));
    this.#mayLag = false;
    if (!events) {
      // Another server has deleted the project, and its `project.deleted` event was removed with the log.
      this.canvas.project = { ...this.canvas.project, deleted: true };
      this.emit("membership");
    } else if (reloaded) {
      [this.canvas, this.clientId, this.#lastSnapshot] = [reloaded.canvas, stream.clientId, reloaded.lastSnapshot];
      this.#announce(events);
      this.emit("erased");
    } else if (events.length > 0) {
      fold(events, this.canvas);
      this.#announce(events);
    }
  }

  #reportDivergence(error: unknown): never {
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
    const saving = saveSnapshot(store, this.id, this.canvas, this.clientId).catch((err) =>
      log.warn({ err }, "A snapshot was not saved"),
    );
    this.#saving = this.#saving?.then(() => saving) ?? saving;
  }

  async close(): Promise<void> {
    await this.#committing;
    await this.#busy;
    if (!this.#isRewound && this.canvas.seq - this.#lastSnapshot > SHORT_TAIL) this.#takeSnapshot();
    await this.#saving;
  }
}
