import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { runsOn } from "../../../projections/canvas/runs.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Payload } from "../../../schema/events.ts";
import { Decision } from "../../../schema/feedback.ts";
import { notFound, Refused } from "../../../schema/refusal.ts";
import { Words } from "../../../schema/run.ts";
import { Id, Name, Note, Seq } from "../../../schema/values.ts";
import { defineTool } from "../../agents/plugins/tool.ts";

export const checkpoint = defineTool({
  name: "checkpoint",
  description: "Name this moment, so that people can compare with it or go back to it.",
  family: "recovery",
  kind: "canvas_mutation",
  effects: ["writes"],
  needs: ["checkpoint.created"],
  input: z.strictObject({ name: Name }),
  run: ({ name }, { id }) => ({
    summary: `Made the checkpoint ${name}`,
    changes: () => [{ type: "checkpoint.created", data: { id: id("checkpoint"), name } }],
  }),
});

export const giveFeedback = defineTool({
  name: "give_feedback",
  description: "Judge a node. It goes to the agent that delegated to you, or else to the agents at work on the node.",
  family: "recovery",
  kind: "evaluation_request",
  effects: [],
  needs: ["comment.added"],
  input: z.strictObject({
    node: Id,
    verdict: z.enum(["pass", "fail"]),
    text: Words.describe("The evidence"),
    suggestion: Note.optional().describe("The smallest useful change"),
  }),
  run: (feedback, { run, node }) => ({
    summary: `Judged ${nameOf(node(feedback.node))}: ${feedback.verdict}`,
    changes(canvas) {
      const others = runsOn(canvas, feedback.node).flatMap(({ id }) => (id === run.id ? [] : id));
      const recipients = run.parent ? [run.parent] : others.length > 0 ? others : [run.id];
      return recipients.map((id) => ({ type: "feedback.given", data: { run: id, source: "helper", ...feedback } }));
    },
  }),
});

export const decide = defineTool({
  name: "decide",
  description: "Record what you will do about feedback, and why. Stop ends your run as failed.",
  family: "recovery",
  effects: [],
  input: z.strictObject({
    feedback: Seq.optional().describe("Its id. Without it, all that is undecided"),
    decision: Decision,
    reason: Words,
  }),
  run({ feedback, decision, reason }, { run, basedOn }) {
    const items = run.feedback.filter((item) =>
      feedback === undefined ? !item.decision && item.seq <= basedOn : item.seq === feedback,
    );
    if (items.length === 0 && decision !== "stop")
      throw new Refused(notFound("There is no such feedback to decide on."));
    return {
      summary: `Decided to ${decision}: ${clip(reason, 400)}`,
      ending:
        decision === "stop" ? { status: "failed", reason: `The agent stopped: ${clip(reason, 1_000)}` } : undefined,
      changes: () =>
        items.map(
          ({ seq }): Payload => ({ type: "feedback.decided", data: { run: run.id, feedback: seq, decision, reason } }),
        ),
    };
  },
});
