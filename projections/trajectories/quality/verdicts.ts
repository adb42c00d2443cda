import type { Event } from "../../../schema/events.ts";
import type { Feedback } from "../../../schema/feedback.ts";
import { versions } from "../../canvas/graph.ts";
import { check, type RunAnalysis, type RunQuality, settle } from "./analysis.ts";
import { quoted } from "./quoted.ts";

/** Tracks the verdicts of people, checks and critics on a run's work, during the run or after it. */

/** Records a verdict on a node. A rejected candidate does not count against its run if another version has passed. */
function rule(process: RunQuality, node: string, isPass: boolean): void {
  const { canvas, authors, passed } = process;
  if (isPass) passed.add(node);
  else passed.delete(node);
  const author = authors.get(node);
  if (!author) return;
  const { of, repair } = author;
  const note = (): string => `The repair ${quoted(canvas, node)} was faulted in its turn.`;
  if (repair) check(of, "repairSuccess", isPass, () => ({ ...repair, node, note: note() }));
  author.repair = undefined;
  of.verdicts.set(node, isPass);
  const family = versions(canvas, node).map(({ id }) => id);
  if (family.some((id) => of.verdicts.get(id))) {
    for (const id of family) if (of.verdicts.get(id) === false) of.verdicts.delete(id);
  }
  settle(of);
}

/**
 * Tracks which nodes are selected, passed or faulted. An agent's opinion can mark a node as faulted, but is no verdict
 * on the run.
 */
export function noteStanding(process: RunQuality, { type, data }: Event, isPerson: boolean): void {
  const { accepted, faulted, passed, authors } = process;
  if (type === "node.deleted") for (const table of [accepted, faulted, passed, authors]) table.delete(data.id);
  if (type === "comment.added" && isPerson) faulted.add(data.node);
  if (type === "node.chosen") {
    if (data.choice !== "selected") accepted.delete(data.id);
    if (!isPerson || !data.choice) return;
    if (data.choice === "selected") {
      accepted.add(data.id);
      faulted.delete(data.id);
    } else faulted.add(data.id);
    rule(process, data.id, data.choice === "selected");
  }
  if (type === "feedback.given" && data.node !== undefined) {
    if (data.verdict === "pass") faulted.delete(data.node);
    else faulted.add(data.node);
    if (data.verdict && data.source !== "helper") rule(process, data.node, data.verdict === "pass");
  }
}

/**
 * Records feedback that asks the run to change a node. A comment on a node that no run is working on reaches every run,
 * and counts for none of them.
 */
export function hear(of: RunAnalysis, run: string, { seq, node, verdict, source }: Feedback, wasSent: boolean): void {
  if (verdict === "pass" || of.complaints.at(-1)?.seq === seq) return;
  if (node === undefined) of.redone = undefined;
  else if (wasSent || source !== "person" || of.wrote.has(node) || of.pointed.includes(node)) {
    of.complaints.push({ seq, run, node, isAnswered: false });
    of.redone = new Set();
  }
}
