import { type PixelSizes, sizesOn, unmet } from "../../../projections/strategies/binding.ts";
import { compose, inputSlotFor } from "../../../projections/strategies/composition.ts";
import { isOutage } from "../../../projections/strategies/outcome.ts";
import { fill } from "../../../projections/strategies/template.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import type { Attempt } from "../../../schema/evidence.ts";
import type { Blueprint, Check, Strategy, StrategyStep } from "../../../schema/strategy.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { defineScript, type ScriptContext } from "../../agents/plugins/script.ts";
import { seal } from "../blueprints/identity.ts";
import { seededRandom } from "../blueprints/seeded-random.ts";
import { BoundCheck, type CheckResult } from "../checks/checks.ts";
import type { SolverPlan, Way } from "./plan.ts";
import { checkStep, planWithLibrary, recordAttempt } from "./steps.ts";
import { SOLVER, SolverTask } from "./task.ts";

type Values = Record<string, unknown>;

/** One run's progress through its plan. */
interface Work {
  stage: ScriptContext;
  plan: SolverPlan & { learns: boolean; hasJudge: boolean };
  sizes: Map<string, ReturnType<PixelSizes>>;
  sizeOf: PixelSizes;
  attempts: number;
  failures: number;
  /** The latest try that failed, which the next one is put beside. */
  failed?: { node?: string; finding: CheckResult };
}

/** The verdict on several steps together. */
function overall(findings: CheckResult[]): Pick<Attempt, "by" | "taste"> & Pick<CheckResult, "verdict" | "seen"> {
  const isSure = findings.every(({ verdict }) => verdict === "pass");
  const tastes = findings.flatMap(({ taste }) => taste ?? []);
  return {
    verdict: isSure ? "pass" : "uncertain",
    by: isSure ? (findings.some(({ by }) => by === "judge") ? "judge" : "check") : undefined,
    taste: tastes.includes("fail") ? "fail" : tastes[0],
    seen: [...new Set(findings.map(({ seen }) => seen))].join(" "),
  };
}

async function record(
  { stage, plan }: Work,
  strategy: Strategy,
  values: Values,
  found: Pick<Attempt, "verdict" | "by" | "taste" | "failure"> & { seen: string },
  nodes: string[],
  whole = false,
): Promise<void> {
  if (plan.learns) await stage.call(recordAttempt, { strategy, values, ...found, nodes, whole });
}

/** A strategy that checks nothing is judged against the request, if it is all that was asked for. */
function checksAfter({ stage, plan }: Work, { steps, checks }: Strategy, step: StrategyStep): Check[] {
  if (step !== steps.at(-1)) return step.checks;
  const isUnchecked = step.checks.length + checks.length === 0 && plan.parts.length === 1 && plan.hasJudge;
  const question = clip(`It meets this request: ${stage.run.request}`, 4_000);
  return isUnchecked ? [{ check: "judged", input: { question } }] : [...step.checks, ...checks];
}

/** What a step wrote, with the node that its result names first. */
function madeIn(result: unknown, wrote: string[]): string[] {
  const named = isPlainObject(result) && result.node;
  return typeof named === "string" ? [named, ...wrote.filter((id) => id !== named)] : wrote;
}

/** Takes a way's steps. A failed step blocks those after it, and is taken again only if it could come out otherwise. */
async function follow(work: Work, { strategy, chancy }: Way, values: Values) {
  const { stage, plan } = work;
  const outputs = new Map<string, string[]>();
  const findings: CheckResult[] = [];
  const made = (): string[] => [...outputs.values()].flatMap(([node]) => node ?? []);
  for (const step of strategy.steps) {
    for (;;) {
      const seeds = strategy.slots.filter(({ type }) => type === "seed");
      const drawn = seeds.map(({ name }) => [name, seededRandom(stage.run.id, name, work.failures).below(2 ** 32)]);
      const filled = (template: Values) =>
        fill(template, { ...Object.fromEntries(drawn), ...values }, outputs, work.sizeOf);
      const input = filled(step.input);
      const { node: before, finding: { suggestion = "" } = {} } = work.failed ?? {};
      if (before && plan.branching.includes(step.tool)) input.alternativeTo = before;
      if (suggestion && typeof input.prompt === "string") input.prompt += `\n${suggestion}`;

      const { failure: code, summary, result, wrote } = await stage.attempt(step.tool, input);
      if (isOutage(code)) {
        await record(work, strategy, values, { verdict: "outage", seen: summary }, made());
        throw new Error(summary);
      }
      const nodes = code ? [] : madeIn(result, wrote);
      const [node] = nodes;
      const checks = checksAfter(work, strategy, step).map(({ check, input }) =>
        BoundCheck.parse({ check, input: filled(input) }),
      );
      const isLast = step === strategy.steps.at(-1);
      const checked = await stage.call(checkStep, { node, checks, failed: code && clip(summary, 4_000) });
      const { size, ...finding } = checked.result;
      if (finding.verdict !== "fail") {
        work.sizes.set(node ?? "", size);
        work.failed = undefined;
        outputs.set(step.id, nodes);
        if (checks.length > 0 || isLast) findings.push(finding);
        break;
      }

      const { cause = "it gave no result", remedy = "Change the input or the setting that its message names." } =
        finding.fault ?? {};
      const what =
        strategy.steps.length === 1 ? clip(strategy.description, 200) : `Its step ${step.id} calls ${step.tool}.`;
      const failure = { step: step.id, cause: `${strategy.name} failed: ${cause}. ${what}`.trim(), remedy };
      const { by, taste, seen } = finding;
      await record(work, strategy, values, { verdict: "fail", by, taste, seen, failure }, [...made(), ...nodes]);
      work.failed = { node: node ?? before, finding };
      if (++work.failures >= work.attempts)
        throw new Error(`It gave up after ${counted(work.failures, "attempt")}. ${seen}`);
      // A tool that refused its input would refuse it again.
      if (!chancy.includes(step.id) || (code && code !== "failed")) return { made: made() };
    }
  }
  const found = overall(findings);
  await record(work, strategy, values, found, made());
  return { made: made(), found };
}

/** The parts as one strategy. `compose` keeps the slots in order, so their values follow. */
function joined(parts: { strategy: Strategy; values: Values }[]): { strategy: Strategy; values: Values } {
  const blueprint = parts.map(({ strategy }): Blueprint => strategy).reduce((first, second) => compose(first, second));
  const given = parts.flatMap(({ strategy, values }, index) => {
    const before = parts[index - 1]?.strategy;
    return strategy.slots
      .filter((slot) => !before || slot !== inputSlotFor(before, strategy))
      .map(({ name }) => values[name]);
  });
  return {
    strategy: seal(blueprint),
    values: Object.fromEntries(blueprint.slots.map(({ name }, index) => [name, given[index]])),
  };
}

export const solver = defineScript({
  id: SOLVER,
  name: "Strategy",
  description: "Carry out strategies from the library, or plan local picture work, checking and repairing each step.",
  input: SolverTask,
  async run(stage, task) {
    const { result: plan } = await stage.call(planWithLibrary, task);
    const sizes: Work["sizes"] = new Map();
    const sizeOf: PixelSizes = (id) => sizes.get(id) ?? sizesOn(stage.canvas)(id);
    const work: Work = { stage, plan, sizes, sizeOf, attempts: task.attempts, failures: 0 };
    const used: Parameters<typeof joined>[0] = [];
    const findings: CheckResult[] = [];
    let part = 0;
    let current = plan.source;
    let isWhole = true;
    while (part < plan.parts.length) {
      const way = plan.parts[part]?.shift();
      if (!way) throw new Error(`Nothing is left to try. ${work.failed?.finding.seen ?? ""}`.trim());
      const values = { ...way.values, ...(way.inlet && { [way.inlet]: current }) };
      const obstacle = unmet(way.strategy, values, sizeOf);
      if (obstacle) {
        work.failed = { ...work.failed, finding: { verdict: "fail", seen: obstacle } };
        continue;
      }
      const { made, found } = await follow(work, way, values);
      // In a task of wants each step is one part, so the steps that passed before a failure are not taken again.
      const done = found ? way.span : task.wants ? made.length : 0;
      part += done;
      if (done > 0) current = made.at(-1);
      if (found) {
        used.push({ strategy: way.strategy, values });
        findings.push({ ...found, by: found.by === "judge" ? "judge" : "check" });
      } else if (done > 0) isWhole = false;
    }
    if (plan.goal.length > 0) {
      const { result } = await stage.call(checkStep, { node: current, checks: plan.goal });
      if (result.verdict === "fail")
        throw new Error(`Each step passed, but the result is not what was asked for. ${result.seen}`);
    }
    const found = overall(findings);
    if (used.length > 1 && isWhole && found.verdict === "pass") {
      const { strategy, values } = joined(used);
      await record(work, strategy, values, found, current ? [current] : [], true);
    }
    const names = used.map(({ strategy }) => strategy.name).join(", then ");
    const verdict =
      found.verdict === "pass" ? "It passed its checks." : `Nothing confirms that it is right. ${found.seen}`;
    return `${names}: done in ${counted(work.failures + 1, "attempt")}. ${verdict}`;
  },
});
