import { readJournal } from "../../../events/replay.ts";
import type { Store } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nodesOf } from "../../../projections/canvas/graph.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { familyOf, runIn } from "../../../projections/canvas/runs.ts";
import { emptyJournal, type StepRecord } from "../../../projections/trajectories/journal.ts";
import type { StrategySource } from "../../../schema/library-api.ts";
import type { Node } from "../../../schema/node.ts";
import { conflict, invalid, notFound, Refused } from "../../../schema/refusal.ts";
import type { Run } from "../../../schema/run.ts";
import type { Strategy } from "../../../schema/strategy.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import type { AgentServices } from "../../agents/session/services.ts";
import type { StepCall } from "../../agents/steps/step.ts";
import { createNodes } from "../../agents/tools/canvas/create.ts";
import { seal } from "../blueprints/identity.ts";
import { abstract, type SuccessfulCall } from "./abstraction.ts";
import { fingerprintOf } from "./evidence.ts";
import { Library } from "./library.ts";

/** The outputs of the run and its subagents that still exist, are ready and are not rejected. */
export const keptOutputs = (canvas: Canvas, { outputs, seq }: Run): Node[] =>
  nodesOf(canvas, outputs).filter(
    ({ status, choice, provenance }) => status === "ready" && choice !== "rejected" && provenance.seq > seq,
  );

/** A run is verified if something passed a check, a critic or a person, and nothing that it kept last failed one. */
function verifiedOutputs(canvas: Canvas, id: string): Node[] {
  const run = runIn(canvas, id);
  const feedback = familyOf(canvas, id)
    .flatMap((each) => each.feedback)
    // Any agent can be a helper, the one that did the work included.
    .filter(({ source, verdict }) => source !== "helper" || verdict === "fail")
    .sort((a, b) => a.seq - b.seq);
  const verdictOn = ({ id, choice, changed }: Node) =>
    feedback.findLast(({ node, verdict }) => node === id && verdict)?.verdict ??
    (choice && canvas.members.get(changed.actor)?.kind !== "agent" ? "pass" : undefined);
  const kept = keptOutputs(canvas, run).filter((node) => verdictOn(node) !== "fail");
  if (run.status !== "failed" && run.status !== "cancelled" && kept.some((node) => verdictOn(node) === "pass"))
    return kept;
  throw new Refused(
    conflict("This run is not verified. Check its result first, or select the nodes to save yourself."),
  );
}

type SavingServices = Pick<AgentServices, "store" | "registry">;

const stepsOfRun = async (store: Store, project: string, run: Run): Promise<StepRecord[]> =>
  (await readJournal(store, project, emptyJournal(run.id), run.seq, run.endedAt)).steps;

/**
 * Strips the ids and positions from a `create_nodes` call, since they cannot be used again. If one new node is made
 * from another, each gets a call of its own so that the link survives.
 */
function splitCreations(call: SuccessfulCall): SuccessfulCall[] {
  const { tool, input, wrote } = call;
  if (tool !== createNodes.name || !Array.isArray(input.nodes)) return [call];
  const isLinked = input.nodes.some(({ inputs = [] }) => wrote.some((id) => inputs.includes(id)));
  const nodes = input.nodes.map(({ id: _id, x: _x, y: _y, ...node }) => node);
  if (!isLinked) return [{ ...call, input: { nodes } }];
  return nodes.map((node, index) => ({ ...call, input: { nodes: [node] }, wrote: wrote.slice(index, index + 1) }));
}

/** The calls that made these nodes, in the order in which they were made. The other nodes are inputs. */
async function callsBehind(
  services: SavingServices,
  project: string,
  canvas: Canvas,
  nodes: Node[],
): Promise<SuccessfulCall[]> {
  const wanted = new Set(nodes.map(({ id }) => id));
  const runs = [...canvas.runs.values()].filter(({ outputs }) => outputs.some((id) => wanted.has(id)));
  const steps = (await Promise.all(runs.map((run) => stepsOfRun(services.store, project, run)))).flat();
  const calls: SuccessfulCall[] = [];
  for (const { tool = "", call, ended } of steps.sort((a, b) => a.seq - b.seq)) {
    const listing = services.registry.manifest.tools.find(({ name }) => name === tool);
    if (!listing || !ended || ended.failure || !ended.wrote.some((id) => wanted.has(id))) continue;
    const { arguments: json }: StepCall = JSON.parse((await services.store.blob(project, call)) ?? "");
    calls.push(
      ...splitCreations({ tool, input: JSON.parse(json.trim() || "{}"), schema: listing.input, wrote: ended.wrote }),
    );
  }
  return calls;
}

/** The strategy behind some nodes or a verified run, and the fingerprint of the inputs that it came from. */
export async function strategyFrom(
  services: SavingServices,
  project: string,
  canvas: Canvas,
  { nodes: ids = [], run, name, description = "", capabilities = [] }: StrategySource,
): Promise<{ strategy: Strategy; inputs: string }> {
  const missing = ids.find((id) => !canvas.nodes.has(id));
  if (missing !== undefined) throw new Refused(notFound(`There is no node "${missing}".`));
  const nodes = run ? verifiedOutputs(canvas, run) : nodesOf(canvas, ids);
  const calls = await callsBehind(services, project, canvas, nodes);
  const result = canvas.nodes.get(calls.at(-1)?.wrote[0] ?? "");
  if (!result) {
    const names = nodes.slice(0, 3).map(nameOf).join(", ");
    throw new Refused(
      invalid(`No tool made ${names}, so there are no steps to save. Select what a tool or an agent made.`),
    );
  }
  const { values, ...form } = abstract(canvas, calls);
  const effects = { makes: result.kind, capabilities };
  const strategy = seal({ name, description, ...form, preconditions: [], checks: [], effects });
  return { strategy, inputs: fingerprintOf(canvas, strategy, values) };
}

/** `strategyFrom` for a tool, in its run's project. */
export const strategyInRun = ({ service, registry, project, canvas }: ToolContext, source: StrategySource) =>
  strategyFrom({ store: service(Library).store, registry }, project, canvas, source);
