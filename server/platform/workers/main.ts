import { messageOf, type Refusal, Refused } from "../../../schema/refusal.ts";
import { JOBS, type JobName } from "./jobs.ts";

/** The main module of a workshop process. */

export interface JobRequest {
  name: JobName;
  args: unknown[];
}

export type JobReply = { value: unknown } | { refusal: Refusal } | { error: string };

async function answer({ name, args }: JobRequest): Promise<JobReply> {
  try {
    return { value: await Reflect.apply(await JOBS[name](), undefined, args) };
  } catch (error) {
    if (error instanceof Refused) return { refusal: { code: error.code, detail: error.detail } };
    return { error: messageOf(error) };
  }
}

process.on("message", async (order: JobRequest) => process.send?.(await answer(order)));
process.on("disconnect", () => process.exit());
