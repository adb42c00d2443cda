import { randomBytes } from "node:crypto";
import { Duration, Effect } from "effect";
import { sha256 } from "../../../events/chain.ts";
import { nodeIn } from "../../../projections/canvas/graph.ts";
import { isActive } from "../../../projections/canvas/runs.ts";
import { allowanceOf } from "../../../projections/rules/budget.ts";
import { impliedDecisions } from "../../../projections/trajectories/decisions.ts";
import { onceNote, type StepRecord } from "../../../projections/trajectories/journal.ts";
import type { Payload } from "../../../schema/events.ts";
import { attempt, awaited } from "../../platform/effects.ts";
import { type Changes, type Tool, type ToolContext, ToolFailure, type ToolResult } from "../plugins/tool.ts";
import { OUT_OF_TIME } from "../session/budget.ts";
import type { RunSession } from "../session/run-session.ts";
import { draftChanges } from "./changes.ts";
import type { Meter } from "./step-end.ts";

function contextFor(
  session: RunSession,
  step: StepRecord,
  signal: AbortSignal,
  onStop: ToolContext["onStop"],
): ToolContext {
  const { settings, files } = session.services;
  const note = (name: string, value?: Record<string, unknown>, changes: Changes = () => []): Promise<void> =>
    awaited(
      session.record((canvas, run) => {
        const { events, wrote } = draftChanges(session, canvas, step, changes);
        const noted: Payload = { type: "step.noted", data: { run: session.id, step: step.step, name, value, wrote } };
        return { events: [...impliedDecisions(run, step, events), ...events, noted], basedOn: canvas.seq };
      }),
      signal,
    );
  return {
    session,
    settings,
    files,
    signal,
    maxResultBytes: session.maxResultBytes,
    onStop,
    canvas: session.canvas,
    get run() {
      return session.run;
    },
    step: step.step,
    readAt: step.dispatched?.seq ?? step.seq,
    basedOn: step.basedOn,
    node: (id) => nodeIn(session.canvas, id),
    until: (found) => awaited(session.until(found), signal),
    id: (name) => `n${sha256(`${step.step} ${name}`).slice(0, 9)}`,
    newId: () => `e${randomBytes(6).toString("hex")}`,
    progress: (text) => session.presence.say(text),
    saveAsset: (bytes, name) =>
      files.put(bytes instanceof Uint8Array ? [bytes] : bytes, async (stored) => {
        const asset = { ...stored, ...(name && { name }) };
        await note("asset", {}, ({ assets }) => (assets.has(asset.hash) ? [] : [{ type: "asset.added", data: asset }]));
        return session.canvas.assets.get(asset.hash) ?? asset;
      }),
    async commit(name, changes) {
      if (!step.notes.has(`commit ${name}`)) await note(`commit ${name}`, {}, changes);
      session.presence.point(step.wrote);
    },
    async once<Value extends Record<string, unknown>>(name: string, work: () => Promise<Value>) {
      const key = onceNote(name);
      if (!step.notes.has(key)) {
        await note(key);
        await note(key, await work());
      }
      const value = step.notes.get(key);
      // The note is the JSON of what this same `work` returned.
      if (value) return value as Value;
      const message = `${step.tool} was cut short at "${name}". That may or may not have happened, so it was not repeated.`;
      throw new ToolFailure(message, { code: "interrupted" });
    },
  };
}

/** Calls the tool within the time that the budget has left. `seq` is the canvas that its result can speak of. */
export function invoke(
  session: RunSession,
  step: StepRecord,
  tool: Tool,
  input: unknown,
  meter: Meter,
): Effect.Effect<{ outcome: ToolResult; seq: number }, Error> {
  return Effect.suspend(() => {
    const cancels: (() => Promise<unknown>)[] = [];
    const cancelJobs = Effect.forEach(cancels, (cancel) =>
      attempt(cancel).pipe(
        Effect.interruptible,
        Effect.timeout("10 seconds"),
        Effect.catchAll((err) =>
          Effect.sync(() => session.services.log.warn({ err, run: session.id }, "A job was not cancelled")),
        ),
      ),
    );
    const began = performance.now();
    const { seq } = session.canvas;
    const seconds = tool.waits ? Infinity : allowanceOf(session.canvas, session.run.actor).left.seconds;
    const late = new ToolFailure(`${tool.name} was cut short. ${OUT_OF_TIME}`, { code: "forbidden" });
    const isStopped = (): boolean => !isActive(session.run) || session.isEvicted;
    return attempt((signal) =>
      tool.run(
        input,
        contextFor(session, step, signal, (cancel) => cancels.push(cancel)),
      ),
    ).pipe(
      Effect.timeoutFail({ duration: Duration.seconds(seconds), onTimeout: () => late }),
      Effect.tapError((error) => (error === late ? cancelJobs : Effect.void)),
      Effect.onInterrupt(() => (isStopped() ? cancelJobs : Effect.void)),
      Effect.ensuring(
        Effect.sync(() => {
          meter.ms = tool.waits ? 0 : Math.ceil(performance.now() - began);
        }),
      ),
      Effect.map((outcome) => ({ outcome, seq })),
    );
  });
}
