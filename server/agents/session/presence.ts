import type { ClusterMessages, Peers } from "../../../events/peers.ts";
import { nodesOf } from "../../../projections/canvas/graph.ts";
import { centreOf } from "../../../projections/values/geometry.ts";
import type { StampedPresence } from "../../../schema/presence.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";

/** Each update sends the whole presence state, so streamed text is batched for this long. */
const THROTTLE_MS = 50;
const SHOWN_CHARACTERS = 20_000;
const SHOWN_NODES = 100;
/** Clients drop an awareness state that is not renewed for thirty seconds. */
const RENEWAL_MS = 10_000;

/** A run's presence: where it is working, and the words that it is still writing. */
export class RunPresence {
  readonly #projectSession: ProjectSession;
  readonly #run: string;
  readonly #peers?: Peers;
  #renewal?: NodeJS.Timeout;
  #state?: StampedPresence;
  #timer?: NodeJS.Timeout;

  constructor(projectSession: ProjectSession, run: string, peers?: Peers) {
    this.#projectSession = projectSession;
    this.#run = run;
    this.#peers = peers;
  }

  /** Starts to publish the run's presence. Before this call, updates are ignored. */
  show(): void {
    const { actor, name, kind } = this.#projectSession.member();
    this.#state = { user: { actor, name, kind }, run: { id: this.#run, text: "" } };
    this.point(this.#projectSession.canvas.runs.get(this.#run)?.nodes ?? []);
    this.#send();
    this.#renewal = setInterval(() => this.#send(), RENEWAL_MS).unref();
    this.#peers?.events.on("arrival", this.#resendOnArrival);
  }

  readonly #resendOnArrival = ({ project }: ClusterMessages["arrival"]): void => {
    if (project === this.#projectSession.room.id) this.#send();
  };

  point(ids: string[]): void {
    const nodes = nodesOf(this.#projectSession.canvas, ids.slice(0, SHOWN_NODES));
    const last = nodes.at(-1);
    if (last) this.#change({ cursor: centreOf(last), selection: nodes.map(({ id }) => id) });
  }

  say(text: string): void {
    this.#change({ run: { id: this.#run, text: text.slice(-SHOWN_CHARACTERS).toWellFormed() } });
  }

  #change(fields: Partial<StampedPresence>): void {
    if (!this.#state) return;
    this.#state = { ...this.#state, ...fields };
    this.#timer ??= setTimeout(() => this.#send(), THROTTLE_MS);
  }

  #send(): void {
    const { room } = this.#projectSession;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#state) room.present.set(this.#run, this.#state);
    else room.present.delete(this.#run);
    room.emit("presence", this.#run);
    this.#peers?.publish("run", this.#run, { project: room.id, run: this.#run, state: this.#state });
  }

  close(): void {
    if (!this.#state) return;
    clearInterval(this.#renewal);
    this.#peers?.events.off("arrival", this.#resendOnArrival);
    this.#state = undefined;
    this.#send();
  }
}
