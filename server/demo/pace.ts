import * as z from "zod";
import type { ScriptContext } from "../agents/plugins/script.ts";

export const Pace = z.strictObject({ beat: z.int().nonnegative().describe("Milliseconds between steps") });

/** The same stage, with a rest after each step, in which a person can see what it did. */
export function paced(stage: ScriptContext, beat: number): ScriptContext {
  const rested = async <Result>(step: Promise<Result>): Promise<Result> => {
    const result = await step;
    await stage.pause(beat);
    return result;
  };
  return {
    ...stage,
    call: (tool, input) => rested(stage.call(tool, input)),
    attempt: (tool, input) => rested(stage.attempt(tool, input)),
  };
}
