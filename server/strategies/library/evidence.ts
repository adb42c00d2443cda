import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { libraryModeOf } from "../../../projections/canvas/runs.ts";
import { isOutage } from "../../../projections/strategies/outcome.ts";
import type { StepRecord } from "../../../projections/trajectories/journal.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Payload } from "../../../schema/events.ts";
import type { Attempt } from "../../../schema/evidence.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Run } from "../../../schema/run.ts";
import type { Blueprint } from "../../../schema/strategy.ts";
import type { Script } from "../../agents/plugins/script.ts";
import type { RunSession } from "../../agents/session/run-session.ts";
import { digestOf } from "../blueprints/identity.ts";

/** Replaces node ids with the nodes' content, so that a copy of an earlier input does not count as a new input. */
function contentOf(canvas: Canvas, value: unknown): unknown {
  if (Array.isArray(value)) return value.map((item) => contentOf(canvas, item));
  const node = typeof value === "string" ? canvas.nodes.get(value) : undefined;
  return node ? [node.outputs, node.text] : value;
}

/** The same for the same material and words, whatever the seeds. */
export function fingerprintOf(canvas: Canvas, { slots }: Blueprint, values: Record<string, unknown>): string {
  const given = slots.filter(({ type, optional }) => type !== "seed" && !optional).map(({ name }) => values[name]);
  return digestOf(contentOf(canvas, given));
}

export function costOf(steps: StepRecord[]): Pick<Attempt, "usd" | "ms"> {
  const ends = steps.flatMap(({ ended }) => ended ?? []);
  const isPriced = ends.every(({ usd }) => usd !== null);
  return {
    usd: isPriced ? ends.reduce((sum, { usd }) => sum + (usd ?? 0), 0) : null,
    ms: ends.reduce((sum, { ms }) => sum + ms, 0),
  };
}

export const detailOf = ({ request }: Run, seen: string, nodes: string[]): Attempt["detail"] => ({
  request: clip(request, LIMITS.labelLength),
  seen: clip(seen, 4_000),
  nodes: nodes.slice(0, 100),
});

type Finding = Pick<Attempt, "verdict" | "by" | "failure"> & { seen: string };

/** The verdict on a script's run. A step that refused its input says nothing about the script, so it gives none. */
function findingOn({ journal, run }: RunSession): Finding | undefined {
  const { tool, ended } = journal.steps.at(-1) ?? {};
  if (!ended || ended.failure === "invalid" || ended.failure === "too_large") return undefined;
  if (isOutage(ended.failure)) return { verdict: "outage", seen: ended.summary };
  if (ended.failure) {
    const failure = { cause: `${tool} failed.`, remedy: "Mend the input that its message names." };
    return { verdict: "fail", by: "check", failure, seen: ended.summary };
  }
  const checks = run.feedback.filter(({ source }) => source === "check");
  const faults = checks.filter(({ verdict }) => verdict === "fail");
  const seen = (faults.length > 0 ? faults : checks).map(({ text }) => text).join(" ");
  if (faults.length === 0) return checks.length > 0 ? { verdict: "pass", by: "check", seen } : undefined;
  const failure = { cause: "The result failed its checks.", remedy: "Repair the parts that the checks name." };
  return { verdict: "fail", by: "check", failure, seen };
}

/** A finished run of a script that is an entry of the library is evidence. */
export function evidenceOfScript(session: RunSession, { id, effects }: Script): Payload[] {
  const { canvas, run, journal } = session;
  const found = effects && libraryModeOf(canvas, run.id) === "live" && findingOn(session);
  if (!found) return [];
  const { seen, ...finding } = found;
  const data: Attempt = {
    id: run.id,
    run: run.id,
    strategy: id,
    family: id,
    capabilities: effects.capabilities,
    inputs: digestOf(contentOf(canvas, [run.nodes, Object.values(run.input ?? {})])),
    ...finding,
    ...costOf(journal.steps),
    detail: detailOf(run, seen, run.outputs),
  };
  return [{ type: "strategy.tried", data }];
}
