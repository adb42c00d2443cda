/** `setTimeout` fires at once when it is given more than this, which is nearly 25 days. */
const LONGEST_TIMER_MS = 2 ** 31 - 1;

interface Deadline {
  signal?: AbortSignal;
  seconds: number;
  /** What is thrown when the time is up. */
  error: Error;
}

/** Rejects as soon as the time is up or `signal` aborts, even if `work` ignores the signal that it is given. */
export function withDeadline<Value>(
  { signal, seconds, error }: Deadline,
  work: (signal: AbortSignal) => Promise<Value> | Value,
): Promise<Value> {
  const own = new AbortController();
  const forward = (): void => own.abort(signal?.reason);
  const timer = seconds * 1_000 < LONGEST_TIMER_MS ? setTimeout(() => own.abort(error), seconds * 1_000) : undefined;
  signal?.addEventListener("abort", forward);
  return new Promise<Value>((resolve, reject) => {
    signal?.throwIfAborted();
    own.signal.addEventListener("abort", () => reject(own.signal.reason));
    Promise.resolve(work(own.signal)).then(resolve, reject);
  }).finally(() => {
    clearTimeout(timer);
    signal?.removeEventListener("abort", forward);
  });
}
