import * as z from "zod";
import { boundedText } from "../../../schema/values.ts";
import { ToolFailure } from "../../agents/plugins/tool.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { defineMaker } from "../makers/define.ts";
import jobs from "./jobs.ts";

/** QuickJS looks at the clock between statements, and one call of a built-in function can outlast that. */
const GRACE_SECONDS = 15;

export const runCode = defineMaker({
  name: "run_code",
  description:
    "Run JavaScript with no I/O. `inputs` is an array of {title, text}. What it prints, and its last expression, become a note.",
  family: "native",
  kind: "text",
  slots: { inputs: { kinds: ["text", "page", "slide"], about: "Nodes that the code reads", most: 20 } },
  settings: z.object({
    code: boundedText(100_000),
    seconds: z.number().min(0.1).max(30).default(5).describe("The time limit"),
  }),
  prepare: (settings, inputs) => ({
    title: "Result",
    job: { ...settings, inputs: inputs.list("inputs").map(({ title, text }) => ({ title, text })) },
  }),
  async make({ code, inputs, seconds }, { signal }) {
    const text = await runInWorker(jobs, "runCode", [code, inputs, seconds], signal, seconds + GRACE_SECONDS);
    if (!text)
      throw new ToolFailure(
        "The code printed nothing and had no value. End it with an expression, or call console.log.",
      );
    return { fields: { text: text.toWellFormed() } };
  },
});
