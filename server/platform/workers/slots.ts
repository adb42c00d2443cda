import { availableParallelism } from "node:os";
import { Effect } from "effect";
import { attempt, awaited } from "../effects.ts";

/** Heavy work takes turns, so that however much is asked for, the server keeps its share of the machine. */

const benches = Effect.unsafeMakeSemaphore(Math.min(4, Math.max(2, availableParallelism() - 1)));

export const inTurn = <Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> =>
  awaited(benches.withPermits(1)(attempt(work)), signal);
