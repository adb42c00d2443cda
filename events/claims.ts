import { setTimeout as pause } from "node:timers/promises";
import type { Claim } from "./peers.ts";
import type { Store } from "./store.ts";

const RETRY_MS = 100;

/** A server with no peers holds every claim permanently. */
const uncontested = (): Claim => ({ epoch: "", lost: new AbortController().signal, release: () => undefined });

export const claim = async ({ peers }: Store, job: string): Promise<Claim | undefined> =>
  peers ? peers.claim(job) : uncontested();

/**
 * Runs `work` so that its writes commit only while this server holds the claim. A room fences its runs' events itself.
 */
export const withClaim = <Result>(
  store: Store,
  held: Claim | undefined,
  work: (store: Store) => Promise<Result>,
): Promise<Result> => (store.peers && held ? store.peers.withClaim(held, work) : work(store));

/** Waits until the job can be claimed, and runs `work` under the claim. It polls, so use it only for short jobs. */
export async function whileClaimed<Result>(store: Store, job: string, work: () => Promise<Result>): Promise<Result> {
  for (; ; await pause(RETRY_MS)) {
    const held = await claim(store, job);
    if (held) return work().finally(held.release);
  }
}
