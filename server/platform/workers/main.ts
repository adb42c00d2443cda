import { messageOf, type Refusal, Refused } from "../../../schema/refusal.ts";
import { JOBS, type JobName } from "./jobs.ts";

/** The main module of a workshop process. */

export interface Order {
  name: JobName;
  args: unknown[];
}

export type Answer = { value: unknown } | { refusal: Refusal } | { error: string };

async function answer({ name, args }: Order): Promise<Answer> {
  try {
    return { value: await Reflect.apply(await JOBS[name](), undefined, args) };
  } catch (error) {
    if (error instanceof Refused) return { refusal: { code: error.code, detail: error.detail } };
    return { error: messageOf(error) };
  }
}

process.on("message", async (order: Order) => process.send?.(await answer(order)));
process.on("disconnect", () => process.exit());
