import { type Budget, type Cost, NOTHING_SPENT, type Spend } from "../../schema/budget.ts";
import { isOfRun, type Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import { forbidden, type Refusal } from "../../schema/refusal.ts";
import type { Run } from "../../schema/run.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { activeRuns } from "../canvas/runs.ts";
import { chainOf } from "./grants.ts";

export const spendOf = ({ tokens, usd }: Cost): Partial<Spend> => ({
  tokens,
  usd: usd ?? 0,
  unpriced: +(usd === null),
});

export const plus = (a: Spend, b: Partial<Spend>): Spend => ({
  steps: a.steps + (b.steps ?? 0),
  tokens: a.tokens + (b.tokens ?? 0),
  usd: a.usd + (b.usd ?? 0),
  seconds: a.seconds + (b.seconds ?? 0),
  unpriced: a.unpriced + (b.unpriced ?? 0),
});

export const heldBy = ({ held }: Run): Spend => Object.values(held).map(spendOf).reduce(plus, NOTHING_SPENT);

function spentBy(canvas: Canvas, actor: string): Spend {
  const own = canvas.runs.get(actor);
  const runs = own ? [own] : [...canvas.runs.values()].filter(({ by, parent }) => by === actor && !parent);
  const steps = canvas.members.get(actor)?.proposals ?? 0;
  return runs.map(({ spent }) => spent).reduce(plus, { ...NOTHING_SPENT, steps });
}

function heldUnder(canvas: Canvas, actor: string): Spend {
  return activeRuns(canvas)
    .filter((run) => chainOf(canvas, run.actor).some((member) => member.actor === actor))
    .map(heldBy)
    .reduce(plus, NOTHING_SPENT);
}

/**
 * What the actor can still use: for each limit, the least that it or any of its sponsors has left, or Infinity.
 * `free` also takes off what the calls in flight may yet cost.
 */
export function allowanceOf(canvas: Canvas, actor: string): Record<"left" | "free", Required<Budget>> {
  const limited = chainOf(canvas, actor).filter(({ grant }) => grant?.budget);
  const after = (usedBy: (member: Member) => Spend): Required<Budget> => {
    const accounts = limited.map((member) => ({ budget: member.grant?.budget, used: usedBy(member) }));
    const least = (limit: keyof Budget): number =>
      Math.min(...accounts.map(({ budget, used }) => (budget?.[limit] ?? Infinity) - used[limit]));
    return { steps: least("steps"), tokens: least("tokens"), usd: least("usd"), seconds: least("seconds") };
  };
  return {
    left: after(({ actor }) => spentBy(canvas, actor)),
    free: after(({ actor }) => plus(spentBy(canvas, actor), heldUnder(canvas, actor))),
  };
}

/** What an agent proposes itself, outside any run, is held to the limits that its tool calls would be. */
export function checkOwnProposal(
  canvas: Canvas,
  { actor, kind, grant }: Member,
  events: readonly Payload[],
): Refusal | undefined {
  if (kind !== "agent" || events.every(isOfRun)) return undefined;
  if (grant?.budget && allowanceOf(canvas, actor).left.steps < 1) return forbidden("The budget's steps are used up.");
  const destroys = events.some(({ type }) => /\.(deleted|forgotten)$/.test(type));
  if (grant?.approve?.includes("writes") || (destroys && grant?.approve?.includes("destroys"))) {
    return forbidden("This needs a person's approval, which only a tool call can wait for. Make it over MCP.");
  }
}
