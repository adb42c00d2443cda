/**
 * Thrown by synchronous code that needs a library which is loaded on demand. The same call succeeds, or fails for good,
 * once `ready` has resolved.
 */
export class Pending extends Error {
  readonly ready: Promise<unknown>;

  constructor(what: string, ready: Promise<unknown>) {
    super(`${what} is still loading.`);
    this.ready = ready;
  }
}

/** Calls `work` again for as long as it throws `Pending`, so it must have no effects before then. */
export async function whenReady<Result>(work: () => Result): Promise<Awaited<Result>> {
  for (;;) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof Pending)) throw error;
      await error.ready;
    }
  }
}
