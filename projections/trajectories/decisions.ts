import type { Payload } from "../../schema/events.ts";
import type { Decision, Feedback } from "../../schema/feedback.ts";
import type { Run } from "../../schema/run.ts";
import type { ActionKind } from "../../schema/step.ts";

function reworks({ node }: Feedback, { type, data }: Payload): boolean {
  if (type === "node.updated" || type === "node.deleted") return data.id === node;
  return type === "edge.created" && data.relation === "lineage" && data.from === node;
}

function decisionBy(feedback: Feedback, kind: ActionKind, events: Payload[]): Decision | undefined {
  if (feedback.verdict === "pass") return "continue";
  if (kind === "clarification_request") return "ask";
  if (events.some((event) => reworks(feedback, event))) return "repair";
  // Looking and planning decide nothing yet.
  const acts = kind === "response" || events.some(({ type }) => type.startsWith("node.") || type.startsWith("edge."));
  return acts ? "continue" : undefined;
}

/**
 * Infers a run's decisions on feedback. Unless the agent states one, its first action after reading the feedback is the
 * decision.
 */
export function impliedDecisions(run: Run, step: { kind: ActionKind; basedOn: number }, events: Payload[]): Payload[] {
  const stated = events.flatMap(({ type, data }) => (type === "feedback.decided" ? data.feedback : []));
  return run.feedback.flatMap((feedback): Payload[] => {
    const isOpen = !feedback.decision && feedback.seq <= step.basedOn && !stated.includes(feedback.seq);
    const decision = isOpen && decisionBy(feedback, step.kind, events);
    return decision ? [{ type: "feedback.decided", data: { run: run.id, feedback: feedback.seq, decision } }] : [];
  });
}
