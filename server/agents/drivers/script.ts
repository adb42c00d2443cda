import { setTimeout } from "node:timers/promises";
import { replay } from "../../../events/replay.ts";
import type { Observation } from "../../../schema/step.ts";
import type { Script, ScriptContext } from "../plugins/script.ts";
import type { RunSession } from "../session/run-session.ts";
import { takeStep } from "../steps/step.ts";
import { reply } from "../tools/run/reply.ts";

/** A script may queue steps that it never gets to await, and their rejection would otherwise end the process. */
function handled<Value>(promise: Promise<Value>): Promise<Value> {
  promise.catch(() => undefined);
  return promise;
}

function orThrow<Outcome extends Observation>(observation: Outcome): Outcome {
  if (observation.failure) throw new Error(observation.summary);
  return observation;
}

/** Steps are taken one at a time in the order that the script asks for them, which is how a resumed run finds them. */
export async function driveScript(session: RunSession, script: Script): Promise<void> {
  const { store, registry, hooks } = session.services;
  const canvas = await replay(store, session.project, session.run.seq);
  let queue: Promise<unknown> = Promise.resolve();
  let taken = 0;

  function step<Result>(callee: string | { name: string }, input: unknown): Promise<Observation & { result: Result }> {
    const index = taken++;
    const tool = typeof callee === "string" ? callee : callee.name;
    const result = queue.then(async () => {
      const recorded = session.journal.steps[index]?.tool;
      if (recorded && recorded !== tool) {
        throw new Error(`"${script.id}" cannot be resumed: its step ${index + 1} was ${recorded}, and is now ${tool}.`);
      }
      const call = { tool, arguments: JSON.stringify(input ?? {}), basedOn: session.canvas.seq };
      // The observation is the JSON of what this very tool returned.
      return (await takeStep(session, index, call)) as Observation & { result: Result };
    });
    queue = result;
    return handled(result);
  }

  async function unlessResuming(wait: () => Promise<unknown>): Promise<void> {
    if (!session.journal.steps[taken]) await wait();
  }

  const context: ScriptContext = {
    run: canvas.runs.get(session.id) ?? session.run,
    canvas,
    has: (tool) => registry.tools.has(tool),
    warnings: () => session.run.warnings,
    pause: (ms) => unlessResuming(() => setTimeout(ms, undefined, { signal: session.signal })),
    until: (holds) => unlessResuming(() => session.until(() => holds(session.canvas))),
    attempt: step,
    call: <Result>(tool: string | { name: string }, input: unknown) => handled(step<Result>(tool, input).then(orThrow)),
  };
  try {
    const text = await script.run(context, script.input.parse(session.run.input ?? {}));
    await (text ? context.call(reply, { text }) : queue);
  } finally {
    const events = hooks.afterScript(session, script);
    if (events.length > 0) await session.append(...events);
  }
  await session.end("succeeded");
}
