import { evidenceFor, recordOf, tallyOf } from "../../../../projections/strategies/statistics.ts";
import { foldLedger } from "../../../../projections/strategies/strategy-log.ts";
import { DESIGNER, PRACTISED, WRITER } from "../../../../schema/demo.ts";
import type { DataOf, LoggedEvent } from "../../../../schema/events.ts";
import type { StrategyRecord } from "../../../../schema/library-api.ts";

/** What the demo's captions say. All of it is read from the log, so it is true whatever people did meanwhile. */
export interface Story {
  refusal?: { tool: string; granted: string[] };
  /** The writer's checks and repairs, in order. */
  checks: { seq: number; kind: "pass" | "fail" | "repair"; node?: string; text: string }[];
  /** The seq at which each round of practice began. */
  rounds: number[];
  /** The number of practice attempts that failed a check. */
  misses: number;
  /** The strategy that last did a whole task, with its reliability after each of its uses. */
  learned?: StrategyRecord & { curve: number[] };
  steps: number;
}

function learnedIn(events: LoggedEvent[]): Pick<Story, "learned" | "misses"> {
  const log = foldLedger("demo", events);
  const attempts = [...log.evidence.values()];
  const misses = attempts.filter(({ verdict }) => verdict === "fail").length;
  const whole = attempts.findLast(
    ({ verdict, capabilities }) => verdict === "pass" && capabilities.length === PRACTISED.length,
  );
  if (!whole) return { misses };
  const uses = evidenceFor([log], whole.strategy);
  const curve = uses.map((_, index) => tallyOf(uses.slice(0, index + 1)).reliability);
  return { misses, learned: { ...recordOf([log], whole.strategy), curve } };
}

export function storyOf(events: LoggedEvent[]): Story {
  const story: Story = { checks: [], rounds: [], steps: 0, ...learnedIn(events) };
  const runs = new Map<string, DataOf<"run.started">>();
  /** Each actor's latest step. */
  const steps = new Map<string, { tool?: string; seq: number }>();
  for (const { type, data, seq, actor } of events) {
    const { driver, grant } = runs.get(actor) ?? {};
    const { tool = "", seq: began = seq } = steps.get(actor) ?? {};
    if (type === "run.started") runs.set(data.id, data);
    if (type === "step.started") steps.set(actor, { tool: data.tool, seq });
    if (type === "strategy.proposed" && driver === DESIGNER) story.rounds.push(began);
    if (type === "feedback.given" && driver === WRITER)
      story.checks.push({ seq, kind: data.verdict === "pass" ? "pass" : "fail", node: data.node, text: data.text });
    if (type !== "step.ended") continue;
    story.steps++;
    if (data.failure === "forbidden" && driver === DESIGNER) story.refusal ??= { tool, granted: grant?.tools ?? [] };
    if (!data.failure && tool === "repair" && driver === WRITER)
      story.checks.push({ seq, kind: "repair", text: data.summary });
  }
  return story;
}
