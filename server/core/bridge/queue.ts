import type { Receipt } from "../../../schema/proposal.ts";
import type { Submission } from "./batch.ts";

/** A commit takes no further submission once it has this many events, so that one flood cannot hold the event loop. */
const BATCH_EVENTS = 2_000;

export interface Waiting {
  submission: Submission;
  arrival: number;
  answer(receipt: Receipt): void;
}

/** What waits for a commit. While more waits than one commit takes, actors share it evenly, so nobody waits behind a flood. */
export class Queue {
  /** The actor whose turn is next comes first. */
  readonly #byActor = new Map<string, Waiting[]>();
  #arrivals = 0;

  get isEmpty(): boolean {
    return this.#byActor.size === 0;
  }

  add(submission: Submission, answer: Waiting["answer"]): void {
    const line = this.#byActor.get(submission.actor) ?? [];
    line.push({ submission, arrival: this.#arrivals++, answer });
    this.#byActor.set(submission.actor, line);
  }

  /** The next commit's submissions, in the order of their arrival. */
  take(): Waiting[] {
    const taken: Waiting[] = [];
    let room = BATCH_EVENTS;
    // An actor that has more goes to the back, where this loop meets it again if there is room.
    for (const [actor, line] of this.#byActor) {
      if (room <= 0) break;
      const until = room - Math.ceil(room / this.#byActor.size);
      let count = 0;
      while (count < line.length && room > until) room -= line[count++]?.submission.cost ?? 0;
      for (const waiting of line.splice(0, count)) taken.push(waiting);
      this.#byActor.delete(actor);
      if (line.length > 0) this.#byActor.set(actor, line);
    }
    return taken.sort((a, b) => a.arrival - b.arrival);
  }
}
