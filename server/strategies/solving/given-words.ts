import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { adapt, withChanges } from "../../../projections/strategies/composition.ts";
import { freeName, settingsOf } from "../../../projections/strategies/template.ts";
import { RUN_WORKFLOW } from "../../../projections/strategies/workflow.ts";
import { conflict, Refused } from "../../../schema/refusal.ts";
import type { Blueprint, Strategy, StrategyStep } from "../../../schema/strategy.ts";
import type { Registry } from "../../agents/plugins/registry.ts";
import { isFixedSetting } from "../comfyui/extract-slots.ts";
import { SOLVER, SolverTask } from "./task.ts";

/** A strategy's steps can be shared with every project, so a person's words must stay in slots, whose values are not. */

/** Whether a string is anything but a colour, or a choice that the step's tool offers. */
function isWords({ manifest }: Registry, { tool }: StrategyStep, path: string, value: string): boolean {
  if (/^#[0-9a-f]{3,8}$/i.test(value)) return false;
  if (tool === RUN_WORKFLOW) return !isFixedSetting(path.slice(path.lastIndexOf(".") + 1), value);
  const schema = settingsOf(manifest.tools.find(({ name }) => name === tool)?.input);
  return !schema.some(([at, choice]) => choice === value && /\.(?:enum\.\d+|const)$/.test(at));
}

/** The settings of a strategy that are words, by path. */
const wordsIn = (registry: Registry, { steps }: Blueprint): [path: string, words: string][] =>
  steps.flatMap((step) =>
    settingsOf(step.input, step.id).flatMap(([path, value]): [string, string][] =>
      typeof value === "string" && isWords(registry, step, path, value) ? [[path, value]] : [],
    ),
  );

/** The variant with these settings. Each one that is words becomes a slot, and `values` has what to fill it with. */
export function variantOf(
  registry: Registry,
  strategy: Blueprint,
  settings: Record<string, unknown>,
): { variant: Blueprint; values: Record<string, string> } {
  const before = new Map(wordsIn(registry, strategy));
  const adapted = adapt(strategy, settings);
  const slots = [...strategy.slots];
  const values: Record<string, string> = {};
  const refs = new Map<string, unknown>();
  for (const [path, words] of wordsIn(registry, adapted)) {
    if (before.get(path) === words) continue;
    const name = freeName(
      "words",
      slots.map((slot) => slot.name),
    );
    slots.push({ name, type: "text", about: path.slice(-200) });
    values[name] = words;
    refs.set(path, { $slot: name });
  }
  return { variant: { ...withChanges(adapted, refs), slots }, values };
}

/** Earlier versions kept such words in a variant's steps. The project's runs say which words were given. */
export function assertNoGivenWords(registry: Registry, canvas: Canvas, strategy: Strategy): void {
  const given = new Set<unknown>();
  for (const { driver, input } of canvas.runs.values()) {
    const task = driver === SOLVER ? SolverTask.safeParse(input).data : undefined;
    for (const use of task ? [task, ...task.next] : []) {
      if (use.strategy !== strategy.id) for (const value of Object.values(use.settings ?? {})) given.add(value);
    }
  }
  const [path] = wordsIn(registry, strategy).find(([, words]) => given.has(words)) ?? [];
  if (path === undefined) return;
  throw new Refused(
    conflict(
      `"${strategy.name}" holds words that were given as the setting "${path}". Run the original strategy with that setting again, and share the new variant, which has a slot for them.`,
    ),
  );
}
