import * as z from "zod";
import { clip } from "../../../../projections/values/excerpt.ts";
import { Plan, Words } from "../../../../schema/run.ts";
import { Question } from "../../../../schema/step.ts";
import { defineTool } from "../../plugins/tool.ts";

export const setPlan = defineTool({
  name: "set_plan",
  description: "Show your plan as a checklist. Send all of it again when an item changes. No item may be left open.",
  family: "run",
  effects: [],
  input: z.strictObject({ plan: Plan.max(40) }),
  run: ({ plan }, { run }) => ({
    summary: `Planned: ${plan.filter(({ status }) => status === "done").length} of ${plan.length} done`,
    changes: () => [{ type: "run.planned", data: { run: run.id, plan } }],
  }),
});

export const ask = defineTool({
  name: "ask",
  description: "Ask the person a question and wait for the answer. Offer options where you can; one may show a node.",
  family: "run",
  kind: "clarification_request",
  effects: [],
  waits: true,
  input: z.strictObject({ question: Words, options: Question.shape.options.max(8).default([]) }),
  async run({ question, options }, context) {
    const { journal, run, step } = context;
    for (const { node } of options) if (node !== undefined && !journal.steps.at(-1)?.question) context.node(node);
    await context.commit("question", () => [
      { type: "question.asked", data: { run: run.id, step, text: question, options } },
    ]);
    const answer = await context.until(() => {
      const state = journal.steps.at(-1)?.question;
      return typeof state === "object" && state.text;
    });
    return { summary: `Asked "${clip(question, 200)}" and was told "${clip(answer, 400)}"`, result: { answer } };
  },
});
