import type { Call, Finding, Metric, Place, ProcessFailure, RunSummary } from "../../../schema/process.ts";
import type { Canvas } from "../../canvas/canvas.ts";

const FINDINGS = 50;

/** Feedback that asks for a change to one node. */
export interface Complaint extends Place {
  node: string;
  isAnswered: boolean;
}

/** What is known of one run and its subagents. */
export interface RunAnalysis {
  summary: RunSummary;
  actor: string;
  calls: Call[];
  /** The nodes that were selected for the run. */
  selected: readonly string[];
  /** For each node that it wrote, the latest step that did. */
  wrote: Map<string, Place>;
  /** For each version that it made, the one before. */
  versions: Map<string, string>;
  complaints: Complaint[];
  /**
   * The nodes without a fault that the run has redone since the latest complaint. Absent unless the latest feedback
   * names a node.
   */
  redone?: Set<string>;
  /** The latest verdict on each of its nodes, and on its latest attempt with a strategy. */
  verdicts: Map<string, boolean>;
  attempt?: { id: string; passed?: boolean };
}

export interface RunQuality {
  project: string;
  /** Without its ended runs. */
  canvas: Canvas;
  /** By the id of an active run or subagent, or of an agent that sends its own proposals. */
  active: Map<string, RunAnalysis>;
  /**
   * For each node, the analysis of the run that last wrote it, and the step if that was a repair that has no verdict
   * yet.
   */
  authors: Map<string, { analysis: RunAnalysis; repair?: Place }>;
  /** The nodes that a person selected, that last passed a check, and that have been faulted since. */
  accepted: Set<string>;
  passed: Set<string>;
  faulted: Set<string>;
}

const none = () => ({ passed: 0, checked: 0 });

export const noMetrics = (): RunSummary["metrics"] => ({
  contextRetention: none(),
  toolAppropriateness: none(),
  dependencyCorrectness: none(),
  feedbackAdherence: none(),
  repairSuccess: none(),
});

export const noFailures = (): RunSummary["failures"] => ({
  ignoredReference: 0,
  lostChoice: 0,
  overwrittenVariant: 0,
  needlessRegeneration: 0,
});

type Opening = Pick<RunSummary, "id" | "project" | "name" | "request" | "at" | "seq" | "labels" | "driver" | "status">;

export function beginAnalysis(opening: Opening, actor: string, selected: readonly string[] = []): RunAnalysis {
  const summary: RunSummary = {
    ...opening,
    strategy: opening.driver,
    lastSeq: opening.seq,
    model: null,
    undone: false,
    verdict: null,
    resolved: false,
    steps: 0,
    tokens: 0,
    usd: 0,
    unpriced: 0,
    ms: 0,
    refusals: {},
    findings: [],
    metrics: noMetrics(),
    failures: noFailures(),
  };
  return {
    summary,
    actor,
    calls: [],
    selected,
    wrote: new Map(),
    versions: new Map(),
    complaints: [],
    verdicts: new Map(),
  };
}

type Evidence = Omit<Finding, "measure">;

function find({ findings }: RunSummary, measure: Finding["measure"], { seq, run, step, node, note }: Evidence): void {
  if (findings.length < FINDINGS) findings.push({ measure, seq, run, step, node, note });
}

export function check({ summary }: RunAnalysis, metric: Metric, passed: boolean, ifNot: () => Evidence): void {
  summary.metrics[metric].checked++;
  if (passed) summary.metrics[metric].passed++;
  else find(summary, metric, ifNot());
}

export function detect({ summary }: RunAnalysis, failure: ProcessFailure, evidence: Evidence): void {
  summary.failures[failure]++;
  find(summary, failure, evidence);
}

/** A strategy's own verdict on its goal outranks those on single nodes, some of which were only its earlier tries. */
export function settle({ summary, verdicts, attempt }: RunAnalysis): void {
  const passed = attempt?.passed ?? (verdicts.size > 0 ? ![...verdicts.values()].includes(false) : undefined);
  summary.verdict = passed === undefined ? null : passed ? "pass" : "fail";
  summary.resolved = summary.status === "succeeded" && passed === true && !summary.undone;
}
