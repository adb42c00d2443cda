import { type Event, isBookkeeping } from "../../../schema/events.ts";
import type { Call, Place } from "../../../schema/process.ts";
import type { FailureCode } from "../../../schema/step.ts";
import { emptyCanvas } from "../../canvas/canvas.ts";
import { apply } from "../../canvas/fold.ts";
import { labelsOf, takeEndedRuns } from "../../canvas/runs.ts";
import { clip } from "../../values/excerpt.ts";
import { beginAnalysis, check, type RunAnalysis, type RunQuality, settle } from "./analysis.ts";
import { checkChange } from "./change-checks.ts";
import { judgeEnding } from "./end-checks.ts";
import { hear, noteStanding } from "./verdicts.ts";

/** The agent chose a tool, arguments or a target that could never have worked. A race or an outage is not its fault. */
const MISUSES: readonly FailureCode[] = ["not_found", "invalid", "forbidden", "denied", "too_large"];

/** The process metrics of a project's runs, as a fold of its whole log. */
export interface QualityFold extends RunQuality {
  /** By their summaries' ids, oldest first. Its reader may drop those that it does not need. */
  all: Map<string, RunAnalysis>;
  attempts: Map<string, RunAnalysis>;
  /** How many of its latest steps each analysis lists. */
  callsKept: number;
  /** The events of a proposal whose last event is still to come. */
  open: Event[];
}

export const emptyQualityFold = (project: string, callsKept: number): QualityFold => ({
  project,
  callsKept,
  canvas: emptyCanvas(),
  cases: new Map(),
  authors: new Map(),
  all: new Map(),
  attempts: new Map(),
  open: [],
  accepted: new Set(),
  passed: new Set(),
  faulted: new Set(),
});

function register(process: QualityFold, key: string, of: RunAnalysis): RunAnalysis {
  process.cases.set(key, of);
  process.all.set(of.summary.id, of);
  return of;
}

function countStep({ callsKept }: QualityFold, of: RunAnalysis, call: Call): void {
  const { summary, calls } = of;
  const { tool, failure, seq } = call;
  summary.steps++;
  summary.lastSeq = seq;
  if (calls.push(call) > callsKept) calls.shift();
  if (failure) summary.refusals[failure] = (summary.refusals[failure] ?? 0) + 1;
  const isApt = !failure || !MISUSES.includes(failure);
  check(of, "toolAppropriateness", isApt, () => ({ ...call, note: `${tool} was refused: ${failure}.` }));
}

function begin(process: QualityFold, id: string): void {
  const run = process.canvas.runs.get(id);
  if (!run) return;
  const { name, request, at, seq, driver, status, nodes, parent = "", feedback } = run;
  const brief = { id, name, request: clip(request, 200), at, seq, driver, status, labels: labelsOf(run) };
  const of = process.cases.get(parent) ?? beginAnalysis({ ...brief, project: process.project }, run.actor, nodes);
  register(process, id, of);
  for (const item of feedback) hear(of, id, item, true);
}

/** Called before the canvas takes the event. */
function followRun(process: QualityFold, { type, data, seq }: Event): void {
  if (type === "strategy.judged" || type === "strategy.retracted") {
    const of = process.attempts.get(data.attempt);
    if (of?.attempt?.id !== data.attempt) return;
    if (type === "strategy.retracted") of.attempt.passed = undefined;
    else if (data.verdict) of.attempt.passed = data.verdict === "pass";
    settle(of);
  }
  const of = "run" in data && (process.cases.get(data.run) ?? process.all.get(data.run));
  if (!of) return;
  const { summary, complaints } = of;
  // An outside agent acts under its own id, and the model of its subagents is not its own.
  if (type === "model.called" && data.role === "agent" && of.actor === summary.id) summary.model ??= data.model;
  if (type === "run.undone") summary.undone = true;
  if (type === "step.ended") {
    const { run, step, ms, failure } = data;
    countStep(process, of, {
      seq,
      run,
      step,
      ms,
      failure,
      tool: process.canvas.runs.get(run)?.step?.tool ?? "(unknown)",
    });
  }
  if (type === "feedback.decided" && (data.decision === "ask" || data.reason)) {
    for (const complaint of complaints) if (complaint.seq === data.feedback) complaint.isAnswered = true;
  }
  if (type === "strategy.tried") {
    const isGraded = data.verdict === "pass" || data.verdict === "fail";
    of.attempt = { id: data.id, passed: isGraded ? data.verdict === "pass" : undefined };
    summary.strategy = data.strategy;
    process.attempts.set(data.id, of);
  }
  if (type === "run.undone" || type === "strategy.tried") settle(of);
}

/** Called once the canvas has taken the event. */
function followCanvas(process: QualityFold, { type, data, seq }: Event): void {
  const { canvas, cases } = process;
  if (type === "run.started" || type === "run.opened") begin(process, data.id);
  for (const { id, feedback, spent, status } of canvas.runs.values()) {
    const of = cases.get(id);
    const latest = feedback.at(-1);
    if (of && latest?.seq === seq) hear(of, id, latest, false);
    if (of?.summary.id !== id) continue;
    const { summary } = of;
    summary.tokens = spent.tokens;
    summary.usd = spent.usd;
    summary.unpriced = spent.unpriced;
    summary.ms = Math.round(spent.seconds * 1_000);
    summary.status = status;
  }
  for (const { id } of takeEndedRuns(canvas, type)) {
    const of = cases.get(id);
    cases.delete(id);
    if (of?.summary.id !== id) continue;
    of.summary.lastSeq = seq;
    judgeEnding(canvas, of);
    settle(of);
    Object.assign(of, { wrote: new Map(), versions: new Map(), complaints: [], pointed: [] });
  }
  // Runs that a fork inherits count for its origin only.
  if (type === "project.forked") for (const table of [cases, process.all, process.authors]) table.clear();
}

/** The analysis and the step that a proposal belongs to, if an agent made it. */
function stepOf(process: QualityFold, closing: Event): { of: RunAnalysis; place: Place } | undefined {
  const { type, data, seq, actor, at } = closing;
  if (isBookkeeping(type)) {
    const of = "step" in data && process.cases.get(data.run);
    return of ? { of, place: { seq, run: data.run, step: data.step } } : undefined;
  }
  const { kind, name = "", sponsor } = process.canvas.members.get(actor) ?? {};
  if (kind !== "agent" || sponsor) return undefined;
  const { project } = process;
  const opening = { id: `${project}:${actor}`, project, name, at, seq, labels: {}, driver: "proposals" };
  const of = process.cases.get(actor) ?? beginAnalysis({ ...opening, request: null, status: null }, actor);
  register(process, actor, of);
  countStep(process, of, { seq, tool: "(proposal)", failure: type === "step.refused" ? data.code : undefined });
  return { of, place: { seq } };
}

export function applyToQuality(process: QualityFold, closing: Event): void {
  process.open.push(closing);
  if (!closing.last) return;
  const step = stepOf(process, closing);
  const isPerson = process.canvas.members.get(closing.actor)?.kind !== "agent";
  for (const event of process.open.splice(0)) {
    if (step) checkChange(process, step.of, event, step.place);
    followRun(process, event);
    noteStanding(process, event, isPerson);
    apply(process.canvas, event);
    followCanvas(process, event);
  }
}
