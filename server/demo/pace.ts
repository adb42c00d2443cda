import * as z from "zod";
import type { ScriptContext } from "../agents/plugins/script.ts";

export const Pace = z.strictObject({ beat: z.int().nonnegative().describe("Milliseconds between steps") });

/** Wraps a script's context to pause after each step, so that a person can see what the step did. */
export function paced(context: ScriptContext, beat: number): ScriptContext {
  const withPause = async <Result>(step: Promise<Result>): Promise<Result> => {
    const result = await step;
    await context.pause(beat);
    return result;
  };
  return {
    ...context,
    call: (tool, input) => withPause(context.call(tool, input)),
    attempt: (tool, input) => withPause(context.attempt(tool, input)),
  };
}
