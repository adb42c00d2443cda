import { Effect, Option } from "effect";
import type { RunSession } from "../session/run-session.ts";
import { finishStep } from "../steps/step.ts";

/** MCP has no session to close, so silence is the only sign that an agent has gone. */
const IDLE_MINUTES = 10;

/** Finishes the steps that the MCP door starts. A step thus outlives its request, and a restart. */
export const driveOutside = (session: RunSession): Effect.Effect<void, Error> =>
  Effect.gen(function* () {
    for (;;) {
      const next = yield* Effect.timeoutOption(
        session.until(() => session.run.step),
        `${IDLE_MINUTES} minutes`,
      );
      if (Option.isNone(next))
        return yield* session.end("succeeded", `The agent made no call for ${IDLE_MINUTES} minutes.`);
      yield* finishStep(session, session.journal.steps.length - 1);
    }
  });
