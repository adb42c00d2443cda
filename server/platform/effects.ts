import { Effect, Either } from "effect";

/** The ways between effects and plain async code. */

export const toError = (cause: unknown): Error => (cause instanceof Error ? cause : new Error(String(cause)));

export const attempt = <Value>(work: (signal: AbortSignal) => Promise<Value> | Value): Effect.Effect<Value, Error> =>
  Effect.tryPromise({ try: async (signal) => work(signal), catch: toError });

/** Rejects with the effect's own error, where `Effect.runPromise` would wrap it. */
export async function awaited<Value>(effect: Effect.Effect<Value, Error>, signal?: AbortSignal): Promise<Value> {
  signal?.throwIfAborted();
  const result = await Effect.runPromise(Effect.either(effect), { signal });
  if (Either.isLeft(result)) throw result.left;
  return result.right;
}
