import { setTimeout as pause } from "node:timers/promises";
import type { Claim } from "./peers.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 100;

/** A server that has its store to itself owns every job, for good. */
const uncontested = (): Claim => ({ epoch: "", lost: new AbortController().signal, release: () => undefined });

export const claim = async ({ peers }: Store, job: string): Promise<Claim | undefined> =>
  peers ? peers.claim(job) : uncontested();

/** Writes that are kept only if the job is still this server's. A run's own events are fenced by its room. */
export const withClaim = <Result>(
  store: Store,
  held: Claim | undefined,
  work: (store: Store) => Promise<Result>,
): Promise<Result> => (store.peers && held ? store.peers.withClaim(held, work) : work(store));

/** Waits for the job to be free. It is for short ones. */
export async function whileClaimed<Result>(store: Store, job: string, work: () => Promise<Result>): Promise<Result> {
  for (; ; await pause(RETRY_MS)) {
    const held = await claim(store, job);
    if (held) return work().finally(held.release);
  }
}
