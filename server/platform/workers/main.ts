import { whenReady } from "../../../projections/values/pending.ts";
import { messageOf, type Refusal, Refused } from "../../../schema/refusal.ts";

/** The main module of a worker process. */

/**
 * A feature's heavy work: the default export of a module that imports nothing, so that a worker loads only the
 * libraries of the job that it is given. Jobs take and return plain data. One that throws `Pending` is run again.
 */
export interface Jobs {
  /** The module's own `import.meta.url`. */
  module: string;
  /** Its jobs get workers that run no others. */
  isIsolated?: true;
  load: Record<string, () => Promise<(...args: never[]) => unknown>>;
}

export interface JobRequest {
  module: string;
  name: string;
  args: unknown[];
}

export type JobReply = { value: unknown } | { refusal: Refusal } | { error: string };

async function answer({ module, name, args }: JobRequest): Promise<JobReply> {
  try {
    const { default: jobs } = await import(module);
    const job = await jobs.load[name]();
    return { value: await whenReady(() => Reflect.apply(job, undefined, args)) };
  } catch (error) {
    if (error instanceof Refused) return { refusal: { code: error.code, detail: error.detail } };
    return { error: messageOf(error) };
  }
}

process.on("message", async (request: JobRequest) => process.send?.(await answer(request)));
process.on("disconnect", () => process.exit());
