import { isActive } from "../../../projections/canvas/runs.ts";
import { allowanceOf } from "../../../projections/rules/budget.ts";
import type { StepRecord } from "../../../projections/trajectories/journal.ts";
import { withDeadline } from "../../platform/deadline.ts";
import { type Tool, ToolFailure, type ToolResult } from "../plugins/tool.ts";
import { OUT_OF_TIME } from "../session/budget.ts";
import type { RunSession } from "../session/run-session.ts";
import type { Meter } from "./step-end.ts";
import { contextFor } from "./tool-context.ts";

const CANCEL_SECONDS = 10;

/**
 * Calls the tool within the time that the budget has left. `seq` is the canvas's when the call began, which is the
 * latest that its result counts as having shown.
 */
export async function invoke(
  session: RunSession,
  step: StepRecord,
  tool: Tool,
  input: unknown,
  meter: Meter,
): Promise<{ outcome: ToolResult; seq: number }> {
  const cancels: (() => Promise<unknown>)[] = [];
  async function cancelJobs(): Promise<void> {
    for (const cancel of cancels.splice(0)) {
      const deadline = { seconds: CANCEL_SECONDS, error: new Error("It timed out.") };
      await withDeadline(deadline, cancel).catch((err) =>
        session.services.log.warn({ err, run: session.id }, "A job was not cancelled"),
      );
    }
  }
  // When only the server stops, the job is left for the next start to resume.
  const cancelIfStopped = async (): Promise<void> =>
    !isActive(session.run) || session.isEvicted ? cancelJobs() : undefined;

  const began = performance.now();
  const { seq } = session.canvas;
  const seconds = tool.waits ? Infinity : allowanceOf(session.canvas, session.run.actor).left.seconds;
  const late = new ToolFailure(`${tool.name} was cut short. ${OUT_OF_TIME}`, { code: "forbidden" });
  session.cleanups.add(cancelIfStopped);
  try {
    const outcome = await withDeadline({ signal: session.signal, seconds, error: late }, (signal) =>
      tool.run(
        input,
        contextFor(session, step, signal, (cancel) => cancels.push(cancel)),
      ),
    );
    return { outcome, seq };
  } catch (error) {
    await (error === late ? cancelJobs() : cancelIfStopped());
    throw error;
  } finally {
    session.cleanups.delete(cancelIfStopped);
    meter.ms = tool.waits ? 0 : Math.ceil(performance.now() - began);
  }
}
