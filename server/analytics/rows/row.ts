import { isDeepStrictEqual } from "node:util";
import { blobReader, type ReadBlob } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { labelsOf } from "../../../projections/canvas/runs.ts";
import type { Step } from "../../../projections/trajectories/trajectory.ts";
import type { DataOf } from "../../../schema/events.ts";
import type { ServerManifest } from "../../../schema/manifest.ts";
import type { Member } from "../../../schema/member.ts";
import type { Observation } from "../../../schema/step.ts";
import type { TrajectoryRow } from "../../../schema/trajectory.ts";
import { Params } from "../../../schema/values.ts";
import { personalMemories } from "../../agents/memory/personal.ts";
import type { StepCall } from "../../agents/steps/step.ts";
import { PERSONAL_TOOL } from "../../core/archive/personal-content.ts";
import type { RefusedContent } from "../../core/bridge/batch.ts";

type StepAction = Pick<TrajectoryRow, "request" | "before" | "action" | "observation">;

const payloadsOf = ({ events }: Step) => events.map(({ type, data }) => ({ type, data }));

async function proposalAction(step: Step, isTrusted: boolean, readBlob: ReadBlob): Promise<StepAction> {
  const { events, closing } = step;
  const { seq } = closing;
  const refused = closing.type === "step.refused" ? closing.data : undefined;
  const attempt = isTrusted ? await readBlob<RefusedContent>(refused?.content) : undefined;
  const proposal = refused ? attempt : { intent: closing.intent, basedOn: closing.basedOn, events: payloadsOf(step) };
  return {
    request: proposal?.intent ?? null,
    before: seq - events.length,
    action: {
      kind: "canvas_mutation",
      basedOn: proposal?.basedOn ?? null,
      events: proposal ? [...proposal.events] : null,
    },
    observation: refused ? { accepted: false, code: refused.code, detail: attempt?.detail } : { accepted: true, seq },
  };
}

function argumentsOf({ arguments: json }: StepCall): unknown {
  try {
    // What is nested too deeply could not be written out again, and would spoil every export.
    return Params.parse(JSON.parse(json));
  } catch {
    return json;
  }
}

async function runAction(
  step: Step,
  started: DataOf<"step.started">,
  isTrusted: boolean,
  readBlob: ReadBlob,
): Promise<StepAction> {
  const { run, ended, reason, after = 0 } = step;
  const { kind, basedOn } = started;
  const code = ended ? ended.failure : "interrupted";
  const call = isTrusted || !(code || ended?.private) ? await readBlob<StepCall>(started.call) : undefined;
  const seen = isTrusted || !ended?.private ? await readBlob<Observation>(ended?.observation) : undefined;
  const summary = seen?.summary ?? ended?.summary ?? reason;
  return {
    request: run?.request ?? null,
    before: basedOn,
    action: {
      kind,
      basedOn,
      tool: call?.tool ?? started.tool,
      arguments: call && argumentsOf(call),
      events: payloadsOf(step),
    },
    observation: code
      ? { accepted: false, code, detail: summary }
      : { accepted: true, seq: after, summary, result: seen?.result, warnings: seen?.warnings },
  };
}

/** Whether the account still has the memory that this call added. */
async function stillKeeps(store: Store, account: string, call: StepCall | undefined): Promise<boolean> {
  const stated = call && argumentsOf(call);
  return (await personalMemories(store, account)).some(({ text }) => isDeepStrictEqual(stated, { text }));
}

export type RowMaker = (step: Step, reader: Member) => Promise<TrajectoryRow>;

/** Makes a finished step's row, as far as the reader may see it. Rows that ran under one manifest share its object. */
export function rowMaker(store: Store, project: string): RowMaker {
  const readBlob = blobReader(store, project);
  let offered: { hash?: string; manifest: ServerManifest | null } = { manifest: null };
  return async (step, reader) => {
    const { closing, run, grant, after = closing.seq } = step;
    const { actor, at, seq, manifest: hash } = closing;
    const started = closing.type === "step.started" ? closing.data : undefined;
    const isOwn = step.principals.includes(reader.actor);
    const isTrusted =
      started?.tool === PERSONAL_TOOL
        ? isOwn && (await stillKeeps(store, reader.actor, await readBlob<StepCall>(started.call)))
        : isOwn || reader.role === "owner";
    const parts = await (started
      ? runAction(step, started, isTrusted, readBlob)
      : proposalAction(step, isTrusted, readBlob));
    // A tool's result can draw on what came before the reader's history, such as the library's evidence.
    if (reader.since !== undefined && !isTrusted && "result" in parts.observation) parts.observation.result = undefined;
    if (hash !== offered.hash) offered = { hash, manifest: (await readBlob<ServerManifest>(hash)) ?? null };
    const feedback = step.feedback.map((item) => ({ ...item }));
    return {
      id: started?.step ?? `${project}:${seq}`,
      revision: step.revision,
      project,
      actor,
      at,
      run: run?.id,
      parentRun: run?.parent,
      step: step.step,
      labels: run?.labels && labelsOf(run),
      strategy: run?.driver,
      outcome: step.outcome,
      model: step.model,
      cost: step.cost && { ...step.cost },
      request: parts.request,
      before: parts.before,
      manifest: offered.manifest,
      grant,
      action: parts.action,
      observation: parts.observation,
      feedback,
      repair: feedback.findLast(({ decision }) => decision)?.decision ?? null,
      after,
    };
  };
}
