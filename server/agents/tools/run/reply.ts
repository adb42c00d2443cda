import * as z from "zod";
import { openItem } from "../../../../projections/canvas/runs.ts";
import { clip } from "../../../../projections/values/excerpt.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { conflict, Refused } from "../../../../schema/refusal.ts";
import { defineTool } from "../../plugins/tool.ts";

export const reply = defineTool({
  name: "reply",
  description: "Say something to the people in the project.",
  family: "run",
  kind: "response",
  effects: [],
  input: z.strictObject({
    text: z.string().regex(/\S/, "must not be blank"),
    done: z.boolean().optional().describe("Ends your task"),
  }),
  run: ({ text, done }, { run, basedOn }) => ({
    summary: "Replied",
    ending: done ? { status: "succeeded" } : undefined,
    changes(canvas) {
      const { feedback, plan } = canvas.runs.get(run.id) ?? run;
      if (done && feedback.some(({ seq }) => seq > basedOn))
        throw new Refused(conflict("There is new feedback. Act on it before you finish."));
      if (done && openItem(plan))
        throw new Refused(conflict("Your plan has an open item. Do it, or mark it done or dropped."));
      return [{ type: "run.replied", data: { run: run.id, text: clip(text, LIMITS.noteLength) } }];
    },
  }),
});
