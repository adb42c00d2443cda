import { availableParallelism } from "node:os";
import { Effect } from "effect";
import { attempt, awaited } from "../effects.ts";

/** Heavy work takes turns, so that however much is asked for, the server keeps its share of the machine. */

const slots = Effect.unsafeMakeSemaphore(Math.min(4, Math.max(2, availableParallelism() - 1)));

export const withWorkerSlot = <Result>(work: () => Promise<Result>, signal?: AbortSignal): Promise<Result> =>
  awaited(slots.withPermits(1)(attempt(work)), signal);
