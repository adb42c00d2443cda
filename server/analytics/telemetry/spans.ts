import { type Attributes, SpanKind } from "@opentelemetry/api";
import { sha256 } from "../../../events/chain.ts";
import { ancestryOf } from "../../../projections/canvas/runs.ts";
import type { DataOf } from "../../../schema/events.ts";
import type { Run } from "../../../schema/run.ts";
import type { Stored } from "../../core/bridge/room.ts";
import { endedRuns } from "./ended-runs.ts";

/** OpenTelemetry's GenAI conventions are still in development. This is the only file that knows their names. */

export interface FinishedSpan {
  traceId: string;
  spanId: string;
  parentId?: string;
  name: string;
  kind: SpanKind;
  start: number;
  end: number;
  attributes: Attributes;
  failed: boolean;
}

/** The model call that each run has in flight. The event that answers it does not name the model again. */
export type OpenCalls = Map<string, DataOf<"model.called">>;

/** Span ids are hashes of ids in the log, so a run that outlives a restart is still one trace. */
const spanIdOf = (key: string): string => sha256(key).slice(0, 16);

interface Operation {
  name: "invoke_agent" | "chat" | "execute_tool";
  target: string | undefined;
  key: string;
  parent: string | undefined;
  start: number;
  end: number;
  error: string | undefined;
  attributes: Attributes;
}

function spanOf({ project, after }: Stored, run: string, operation: Operation): FinishedSpan {
  const { name, target, key, parent, start, end, error, attributes } = operation;
  const root = ancestryOf(after, run).at(-1)?.id ?? run;
  return {
    traceId: sha256(root).slice(0, 32),
    spanId: spanIdOf(key),
    parentId: parent && spanIdOf(parent),
    name: target ? `${name} ${target}` : name,
    kind: name === "chat" ? SpanKind.CLIENT : SpanKind.INTERNAL,
    start,
    end,
    failed: error !== undefined,
    attributes: {
      "gen_ai.operation.name": name,
      "gen_ai.conversation.id": root,
      "error.type": error,
      "pentimento.project": project,
      "pentimento.run": run,
      ...attributes,
    },
  };
}

const invocation = (run: Run, end: number): Operation => ({
  name: "invoke_agent",
  target: run.name,
  key: run.id,
  parent: run.parent,
  start: Date.parse(run.at),
  end,
  error: run.status === "failed" ? "failed" : undefined,
  attributes: {
    "gen_ai.provider.name": "pentimento",
    "gen_ai.agent.id": run.id,
    "gen_ai.agent.name": run.name,
    "pentimento.strategy": run.driver,
    "pentimento.status": run.status,
    "pentimento.cost.usd": run.spent.unpriced > 0 ? undefined : run.spent.usd,
  },
});

/** The spans that a commit finishes. They hold names, ids and figures, and nothing that was asked or answered. */
export function spansOf(stored: Stored, calls: OpenCalls): FinishedSpan[] {
  const spans: FinishedSpan[] = [];
  for (const { type, data, at, seq } of stored.events) {
    if (type === "model.called") calls.set(data.run, data);
    if (type !== "model.answered" && type !== "step.ended") continue;
    const end = Date.parse(at);
    const timing = { start: end - data.ms, end };
    const { step } = stored.before.runs.get(data.run) ?? {};
    if (type === "step.ended") {
      const attributes = {
        "gen_ai.tool.name": step?.tool,
        "gen_ai.tool.call.id": data.step,
        "gen_ai.tool.type": "function",
        "pentimento.cost.usd": data.usd ?? undefined,
        "pentimento.seq": seq,
      };
      const call = { target: step?.tool, key: data.step, parent: data.run, error: data.failure, attributes };
      spans.push(spanOf(stored, data.run, { name: "execute_tool", ...timing, ...call }));
      continue;
    }
    const { model, role } = calls.get(data.run) ?? {};
    const { cost, outputTokens } = data;
    const attributes = {
      // This names the protocol. An OpenAI-compatible server does not identify its provider.
      "gen_ai.provider.name": "openai",
      "gen_ai.request.model": model,
      "gen_ai.usage.input_tokens": outputTokens === undefined ? undefined : cost.tokens - outputTokens,
      "gen_ai.usage.output_tokens": outputTokens,
      "pentimento.model.role": role,
      "pentimento.cost.usd": cost.usd ?? undefined,
      "pentimento.seq": seq,
    };
    const error = data.error === undefined ? undefined : "_OTHER";
    const call = { target: model, key: `${data.run} ${seq}`, parent: step?.id ?? data.run, error, attributes };
    spans.push(spanOf(stored, data.run, { name: "chat", ...timing, ...call }));
  }
  for (const run of endedRuns(stored)) {
    calls.delete(run.id);
    spans.push(spanOf(stored, run.id, invocation(run, Date.parse(stored.events.at(-1)?.at ?? run.at))));
  }
  return spans;
}
