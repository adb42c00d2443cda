import { Effect, FiberSet } from "effect";
import { replay } from "../../../events/replay.ts";
import type { Observation } from "../../../schema/step.ts";
import { attempt } from "../../platform/effects.ts";
import { recordScript } from "../../strategies/library/attempts.ts";
import type { Script, ScriptContext } from "../plugins/script.ts";
import type { RunSession } from "../session/run-session.ts";
import { takeStep } from "../steps/step.ts";
import { reply } from "../tools/run/reply.ts";

/** Steps are taken one at a time in the order that the script asks for them, which is how they are found again. */
export const driveScript = (session: RunSession, script: Script): Effect.Effect<void, Error> =>
  Effect.gen(function* () {
    const fork = yield* FiberSet.makeRuntime<never, unknown, never>();
    const canvas = yield* attempt(() => replay(session.services.store, session.project, session.run.seq));
    let queue: Promise<unknown> = Promise.resolve();
    let taken = 0;

    function step<Result>(
      callee: string | { name: string },
      input: unknown,
    ): Promise<Observation & { result: Result }> {
      const index = taken++;
      const tool = typeof callee === "string" ? callee : callee.name;
      const result = queue.then(async () => {
        const recorded = session.journal.steps[index]?.tool;
        if (recorded && recorded !== tool) {
          throw new Error(
            `"${script.id}" cannot be resumed: its step ${index + 1} was ${recorded}, and is now ${tool}.`,
          );
        }
        const call = { tool, arguments: JSON.stringify(input ?? {}), basedOn: session.canvas.seq };
        const outcome = await Effect.runPromise(fork(Effect.merge(takeStep(session, index, call))));
        if (outcome instanceof Error) throw outcome;
        // The observation is the JSON of what this very tool returned.
        return outcome as Observation & { result: Result };
      });
      queue = result;
      return result;
    }

    async function wait(effect: Effect.Effect<unknown>): Promise<void> {
      if (!session.journal.steps[taken]) await Effect.runPromise(fork(effect));
    }

    const stage: ScriptContext = {
      run: canvas.runs.get(session.id) ?? session.run,
      canvas,
      has: (tool) => session.services.registry.tools.has(tool),
      pause: (ms) => wait(Effect.sleep(ms)),
      until: (holds) => wait(session.until(() => holds(session.canvas))),
      attempt: step,
      async call<Result>(tool: string | { name: string }, input: unknown) {
        const observation = await step<Result>(tool, input);
        if (observation.failure) throw new Error(observation.summary);
        return observation;
      },
    };
    yield* attempt(async () => {
      const text = await script.run(stage, script.input.parse(session.run.input ?? {}));
      await (text ? stage.call(reply, { text }) : queue);
    }).pipe(
      Effect.tapBoth({
        onSuccess: () => recordScript(session, script),
        onFailure: () => recordScript(session, script),
      }),
    );
    yield* session.end("succeeded");
  }).pipe(Effect.scoped);
