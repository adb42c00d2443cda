import type { Event } from "../../../schema/events.ts";
import type { Feedback } from "../../../schema/feedback.ts";
import { versions } from "../../canvas/graph.ts";
import { check, type RunAnalysis, type RunQuality, settle } from "./analysis.ts";
import { quoted } from "./quoted.ts";

/** Tracks the verdicts of people, checks and critics on a run's work, during the run or after it. */

/** Records a verdict on a node. A rejected candidate does not count against its run if another version has passed. */
function recordVerdict(quality: RunQuality, node: string, isPass: boolean): void {
  const { canvas, authors, passed } = quality;
  if (isPass) passed.add(node);
  else passed.delete(node);
  const author = authors.get(node);
  if (!author) return;
  const { analysis, repair } = author;
  const note = (): string => `The repair ${quoted(canvas, node)} was faulted in its turn.`;
  if (repair) check(analysis, "repairSuccess", isPass, () => ({ ...repair, node, note: note() }));
  author.repair = undefined;
  analysis.verdicts.set(node, isPass);
  const family = versions(canvas, node).map(({ id }) => id);
  if (family.some((id) => analysis.verdicts.get(id))) {
    for (const id of family) if (analysis.verdicts.get(id) === false) analysis.verdicts.delete(id);
  }
  settle(analysis);
}

/**
 * Tracks which nodes are selected, passed or faulted. An agent's opinion can mark a node as faulted, but is no verdict
 * on the run.
 */
export function noteVerdicts(quality: RunQuality, { type, data }: Event, isPerson: boolean): void {
  const { accepted, faulted, passed, authors } = quality;
  if (type === "node.deleted") for (const table of [accepted, faulted, passed, authors]) table.delete(data.id);
  if (type === "comment.added" && isPerson) faulted.add(data.node);
  if (type === "node.chosen") {
    if (data.choice !== "selected") accepted.delete(data.id);
    if (!isPerson || !data.choice) return;
    if (data.choice === "selected") {
      accepted.add(data.id);
      faulted.delete(data.id);
    } else faulted.add(data.id);
    recordVerdict(quality, data.id, data.choice === "selected");
  }
  if (type === "feedback.given" && data.node !== undefined) {
    if (data.verdict === "pass") faulted.delete(data.node);
    else faulted.add(data.node);
    if (data.verdict && data.source !== "helper") recordVerdict(quality, data.node, data.verdict === "pass");
  }
}

/**
 * Records feedback that asks the run to change a node. A comment on a node that no run is working on reaches every run,
 * and counts for none of them.
 */
export function noteComplaint(
  analysis: RunAnalysis,
  run: string,
  { seq, node, verdict, source }: Feedback,
  wasSent: boolean,
): void {
  if (verdict === "pass" || analysis.complaints.at(-1)?.seq === seq) return;
  if (node === undefined) analysis.redone = undefined;
  else if (wasSent || source !== "person" || analysis.wrote.has(node) || analysis.selected.includes(node)) {
    analysis.complaints.push({ seq, run, node, isAnswered: false });
    analysis.redone = new Set();
  }
}
