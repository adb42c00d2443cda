import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { heldBy } from "../../../projections/canvas/spend.ts";
import { allowanceOf } from "../../../projections/rules/budget.ts";
import { dollars } from "../../../projections/values/money.ts";
import type { Budget, Cost } from "../../../schema/budget.ts";
import { forbidden, Refused } from "../../../schema/refusal.ts";
import type { RunCommit, RunSession } from "./run-session.ts";

export class OverBudget extends Refused {
  constructor(detail: string) {
    super(forbidden(detail));
  }
}

/** The call fits the budget, but not beside what other runs have in flight under the same one. */
class BudgetContended extends Error {}

export const OUT_OF_TIME = "The budget's time is used up.";

/** Throws unless there is a step and some time left. */
export function assertStep(canvas: Canvas, actor: string): void {
  const { left } = allowanceOf(canvas, actor);
  if (left.steps < 1) throw new OverBudget("The budget's steps are used up.");
  if (left.seconds <= 0) throw new OverBudget(OUT_OF_TIME);
}

function shortfall(allowance: Required<Budget>, { tokens, usd }: Cost, what: string): string | undefined {
  if (tokens > 0 && tokens > allowance.tokens) {
    return `${what} may take ${tokens} tokens, and the budget has ${Math.max(0, allowance.tokens)} left.`;
  }
  if (usd === null && allowance.usd !== Infinity) {
    return `${what} has no price, so it cannot be held to a limit on spend. Give it a price in agents.yaml, or lift the limit.`;
  }
  if (usd && usd > allowance.usd + 1e-12) {
    return `${what} may cost ${dollars(usd)}, and the budget has ${dollars(Math.max(0, allowance.usd))} left.`;
  }
}

export function assertAffordable(canvas: Canvas, actor: string, cost: Cost, what: string): void {
  const reason = shortfall(allowanceOf(canvas, actor).left, cost, what);
  if (reason) throw new OverBudget(reason);
}

/**
 * Commits the events that hold `cost` against the budget. It is checked inside the commit, so runs that share a budget
 * cannot each spend the same remainder: the later one waits to see what the earlier one really cost.
 */
export async function reserve(
  session: RunSession,
  cost: Cost,
  what: string,
  draft: (canvas: Canvas) => RunCommit,
  signal = session.signal,
): Promise<void> {
  const { seq } = session.canvas;
  try {
    await session.commit((canvas, run) => {
      assertAffordable(canvas, run.actor, cost, what);
      const contention = shortfall(allowanceOf(canvas, run.actor).free, cost, what);
      // A run that holds part of the budget itself must not wait for the rest, or it could wait for itself.
      if (contention) throw heldBy(run).usd > 0 ? new OverBudget(contention) : new BudgetContended();
      return draft(canvas);
    }, signal);
  } catch (error) {
    if (!(error instanceof BudgetContended)) throw error;
    await session.until(() => session.canvas.seq > seq, signal);
    await reserve(session, cost, what, draft, signal);
  }
}
