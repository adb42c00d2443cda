import type { RunSession } from "../session/run-session.ts";
import { finishStep } from "../steps/step.ts";

/** MCP has no session to close, so silence is the only sign that an agent has gone. */
const IDLE_MINUTES = 10;

/** Finishes the steps that MCP calls start. A step thus outlives its request, and a restart. */
export async function driveOutside(session: RunSession): Promise<void> {
  while (await session.within(IDLE_MINUTES * 60, () => Boolean(session.run.step))) {
    await finishStep(session, session.journal.steps.length - 1);
  }
  await session.end("succeeded", `The agent made no call for ${IDLE_MINUTES} minutes.`);
}
