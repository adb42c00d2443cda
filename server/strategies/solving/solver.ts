import { type PixelSizes, sizesOn, unmet } from "../../../projections/strategies/binding.ts";
import { compose, inputSlotFor } from "../../../projections/strategies/composition.ts";
import { isOutage } from "../../../projections/strategies/outcome.ts";
import { fill } from "../../../projections/strategies/template.ts";
import { clip, counted } from "../../../projections/values/excerpt.ts";
import { warningsInBrief } from "../../../projections/values/warnings.ts";
import type { Attempt } from "../../../schema/evidence.ts";
import type { Blueprint, Check, Strategy, StrategyStep } from "../../../schema/strategy.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { defineScript, type ScriptContext } from "../../agents/plugins/script.ts";
import { seal } from "../blueprints/identity.ts";
import { seededRandom } from "../blueprints/seeded-random.ts";
import { BoundCheck, type CheckResult } from "../checks/checks.ts";
import type { PlanOption, SolverPlan } from "./plan.ts";
import { checkStep, planWithLibrary, recordAttempt } from "./steps.ts";
import { SOLVER, SolverTask } from "./task.ts";

type Values = Record<string, unknown>;

/** One run's progress through its plan. */
interface SolverState {
  context: ScriptContext;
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
  { context, plan }: SolverState,
  strategy: Strategy,
  values: Values,
  found: Pick<Attempt, "verdict" | "by" | "taste" | "failure"> & { seen: string },
  nodes: string[],
  whole = false,
): Promise<void> {
  if (plan.learns) await context.call(recordAttempt, { strategy, values, ...found, nodes, whole });
}

/** A strategy that checks nothing is judged against the request, if it is all that was asked for. */
function checksAfter({ context, plan }: SolverState, { steps, checks }: Strategy, step: StrategyStep): Check[] {
  if (step !== steps.at(-1)) return step.checks;
  const isUnchecked = step.checks.length + checks.length === 0 && plan.parts.length === 1 && plan.hasJudge;
  const question = clip(`It meets this request: ${context.run.request}`, 4_000);
  return isUnchecked ? [{ check: "judged", input: { question } }] : [...step.checks, ...checks];
}

/** What a step wrote, with the node that its result names first. */
function madeIn(result: unknown, wrote: string[]): string[] {
  const named = isPlainObject(result) && result.node;
  return typeof named === "string" ? [named, ...wrote.filter((id) => id !== named)] : wrote;
}

/** Takes an option's steps. A failed step blocks those after it, and is retried only if it is nondeterministic. */
async function follow(state: SolverState, { strategy, chancy }: PlanOption, values: Values) {
  const { context, plan } = state;
  const outputs = new Map<string, string[]>();
  const findings: CheckResult[] = [];
  const made = (): string[] => [...outputs.values()].flatMap(([node]) => node ?? []);
  for (const step of strategy.steps) {
    for (;;) {
      const seeds = strategy.slots.filter(({ type }) => type === "seed");
      const drawn = seeds.map(({ name }) => [name, seededRandom(context.run.id, name, state.failures).below(2 ** 32)]);
      const filled = (template: Values) =>
        fill(template, { ...Object.fromEntries(drawn), ...values }, outputs, state.sizeOf);
      const input = filled(step.input);
      const { node: before, finding: { suggestion = "" } = {} } = state.failed ?? {};
      if (before && plan.branching.includes(step.tool)) input.alternativeTo = before;
      if (suggestion && typeof input.prompt === "string") input.prompt += `\n${suggestion}`;

      const { failure: code, summary, result, wrote } = await context.attempt(step.tool, input);
      if (isOutage(code)) {
        await record(state, strategy, values, { verdict: "outage", seen: summary }, made());
        throw new Error(summary);
      }
      const nodes = code ? [] : madeIn(result, wrote);
      const [node] = nodes;
      const checks = checksAfter(state, strategy, step).map(({ check, input }) =>
        BoundCheck.parse({ check, input: filled(input) }),
      );
      const isLast = step === strategy.steps.at(-1);
      const checked = await context.call(checkStep, { node, checks, failed: code && clip(summary, 4_000) });
      const { size, ...finding } = checked.result;
      if (finding.verdict !== "fail") {
        state.sizes.set(node ?? "", size);
        state.failed = undefined;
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
      await record(state, strategy, values, { verdict: "fail", by, taste, seen, failure }, [...made(), ...nodes]);
      state.failed = { node: node ?? before, finding };
      if (++state.failures >= state.attempts)
        throw new Error(`It gave up after ${counted(state.failures, "attempt")}. ${seen}`);
      // A tool that refused its input would refuse it again.
      if (!chancy.includes(step.id) || (code && code !== "failed")) return { made: made() };
    }
  }
  const found = overall(findings);
  await record(state, strategy, values, found, made());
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
  async run(context, task) {
    const { result: plan } = await context.call(planWithLibrary, task);
    const sizes: SolverState["sizes"] = new Map();
    const sizeOf: PixelSizes = (id) => sizes.get(id) ?? sizesOn(context.canvas)(id);
    const state: SolverState = { context, plan, sizes, sizeOf, attempts: task.attempts, failures: 0 };
    const used: Parameters<typeof joined>[0] = [];
    const findings: CheckResult[] = [];
    let part = 0;
    let current = plan.source;
    let isWhole = true;
    while (part < plan.parts.length) {
      const option = plan.parts[part]?.shift();
      if (!option) throw new Error(`Nothing is left to try. ${state.failed?.finding.seen ?? ""}`.trim());
      const values = { ...option.values, ...(option.inlet && { [option.inlet]: current }) };
      const obstacle = unmet(option.strategy, values, sizeOf);
      if (obstacle) {
        state.failed = { ...state.failed, finding: { verdict: "fail", seen: obstacle } };
        continue;
      }
      const { made, found } = await follow(state, option, values);
      // In a task of wants each step is one part, so the steps that passed before a failure are not taken again.
      const done = found ? option.span : task.wants ? made.length : 0;
      part += done;
      if (done > 0) current = made.at(-1);
      if (found) {
        used.push({ strategy: option.strategy, values });
        findings.push({ ...found, by: found.by === "judge" ? "judge" : "check" });
      } else if (done > 0) isWhole = false;
    }
    if (plan.goal.length > 0) {
      const { result } = await context.call(checkStep, { node: current, checks: plan.goal });
      if (result.verdict === "fail")
        throw new Error(`Each step passed, but the result is not what was asked for. ${result.seen}`);
    }
    const found = overall(findings);
    if (used.length > 1 && isWhole && found.verdict === "pass") {
      const { strategy, values } = joined(used);
      await record(state, strategy, values, found, current ? [current] : [], true);
    }
    const names = used.map(({ strategy }) => strategy.name).join(", then ");
    const warned = warningsInBrief(context.warnings());
    const verdict =
      found.verdict === "pass"
        ? warned
          ? `To look at: ${warned}`
          : "It passed its checks."
        : `Nothing confirms that it is right. ${found.seen}`;
    return `${names}: done in ${counted(state.failures + 1, "attempt")}. ${verdict}`;
  },
});
