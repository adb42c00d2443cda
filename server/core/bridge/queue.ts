import type { Receipt } from "../../../schema/proposal.ts";
import type { Submission } from "./batch.ts";

/** A commit takes no further submission once it has this many events, so that one flood cannot hold the event loop. */
const BATCH_EVENTS = 2_000;

export interface QueuedSubmission {
  submission: Submission;
  arrival: number;
  answer(receipt: Receipt): void;
}

/** Submissions that await a commit. When they do not all fit in one, each actor gets an equal share of it. */
export class Queue {
  /** The actor whose turn is next comes first. */
  readonly #byActor = new Map<string, QueuedSubmission[]>();
  #arrivals = 0;

  get isEmpty(): boolean {
    return this.#byActor.size === 0;
  }

  add(submission: Submission, answer: QueuedSubmission["answer"]): void {
    const queued = this.#byActor.get(submission.actor) ?? [];
    queued.push({ submission, arrival: this.#arrivals++, answer });
    this.#byActor.set(submission.actor, queued);
  }

  /** The next commit's submissions, in the order of their arrival. */
  take(): QueuedSubmission[] {
    const taken: QueuedSubmission[] = [];
    let capacity = BATCH_EVENTS;
    // An actor that has more goes to the back, where this loop meets it again if there is capacity.
    for (const [actor, queued] of this.#byActor) {
      if (capacity <= 0) break;
      const until = capacity - Math.ceil(capacity / this.#byActor.size);
      let count = 0;
      while (count < queued.length && capacity > until) capacity -= queued[count++]?.submission.cost ?? 0;
      for (const waiting of queued.splice(0, count)) taken.push(waiting);
      this.#byActor.delete(actor);
      if (queued.length > 0) this.#byActor.set(actor, queued);
    }
    return taken.sort((a, b) => a.arrival - b.arrival);
  }
}
