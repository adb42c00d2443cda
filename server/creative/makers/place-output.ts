import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { downstream, edgesOf, inputsOf, nodesOf, versions } from "../../../projections/canvas/graph.ts";
import { chainOf } from "../../../projections/canvas/members.ts";
import { connect, obstaclesOn } from "../../../projections/editing/commands.ts";
import { deleteEdge, edgeCreationOf } from "../../../projections/editing/drafts.ts";
import { isCut } from "../../../projections/render/film/cut.ts";
import { inScope } from "../../../projections/rules/grants.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import { freeSpot } from "../../../projections/values/geometry.ts";
import type { DataOf, Draft } from "../../../schema/events.ts";
import { DEFAULT_SIZE, type Node, type NodeKind } from "../../../schema/node.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";
import { placeFor } from "../../agents/tools/canvas/place.ts";
import type { MakePlan } from "./maker.ts";
import { type Inputs, READ } from "./slots.ts";

/** Creates a maker's output node, with its edges and its place among the versions. */

export interface MakeRequest {
  plan: MakePlan<unknown>;
  inputs: Inputs;
  kind: NodeKind;
  key: string;
  title?: string;
  /** The node that it is a new version of. */
  earlier?: Node;
  /** Whether it takes that node's place, or only stands beside it as a candidate. */
  supersedes: boolean;
  fields: Pick<DataOf<"node.created">, "prompt" | "params">;
}

/** Brings a node's `dependency` edges into line with what was read. Those that are right already stay. */
export function syncDependencies(
  canvas: Canvas,
  id: string,
  { inputs, plan }: MakeRequest,
  { newId }: ToolContext,
): Draft[] {
  const read = (plan.reads ?? []).map((node) => ({ node, role: READ }));
  const wanted = [...inputs.all, ...read]
    .map(({ node, role }, order) => ({ from: node.id, role, order }))
    .filter(({ from }) => from !== id && canvas.nodes.has(from));
  const present = inputsOf(canvas, id).filter(({ relation }) => relation === "dependency");
  const same = (a: (typeof wanted)[number], b: (typeof present)[number]): boolean =>
    a.from === b.from && a.role === b.role && a.order === b.order;
  return [
    ...present.filter((edge) => !wanted.some((link) => same(link, edge))).map((edge) => deleteEdge(edge.id)),
    ...wanted
      .filter((link) => !present.some((edge) => same(link, edge)))
      .map((link): Draft => ({ type: "edge.created", data: { id: newId(), ...link, to: id, relation: "dependency" } })),
  ];
}

/** A shot, with those of its inputs and of the nodes made from it that lie in its row. The next one goes to their right. */
export const rowOf = (canvas: Canvas, shot: Node, inputs: Node[] = []): Node[] =>
  [
    shot,
    ...inputs,
    ...nodesOf(canvas, downstream(canvas, shot.id, ["dependency"])).filter((node) => !isCut(node)),
  ].filter(({ y }) => y >= shot.y && y < shot.y + shot.height);

/** What is made of a shot stays in that shot's row of the storyboard, wherever its other inputs lie. */
function neighboursIn(canvas: Canvas, inputs: Inputs): Node[] {
  const all = nodesOf(
    canvas,
    inputs.all.map(({ node }) => node.id),
  );
  const shot = all.find(({ id }) => id === inputs.one("shot")?.id);
  return shot ? rowOf(canvas, shot, all) : all;
}

/** A new version stands under the old one, and keeps its references, such as its style. */
export function createOutput(canvas: Canvas, id: string, request: MakeRequest, context: ToolContext): Draft[] {
  const { plan, kind, inputs, fields } = request;
  const earlier = canvas.nodes.get(request.earlier?.id ?? "");
  const { width, height } = earlier ?? plan.size ?? DEFAULT_SIZE[kind];
  const sources = neighboursIn(canvas, inputs);
  const spot = earlier
    ? freeSpot(obstaclesOn(canvas), earlier)
    : placeFor(canvas, context.run, { width, height }, sources);
  const title = request.title ?? (earlier?.title || clip(plan.title, 120));
  const kept = earlier
    ? edgesOf(canvas, earlier.id).filter(({ to, relation }) => to === earlier.id && relation === "reference")
    : [];
  return [
    {
      type: "node.created",
      data: {
        id,
        kind,
        ...spot,
        width,
        height,
        title,
        ...fields,
        status: "running",
        readAt: context.readAt,
        ...(plan.model && { making: { model: plan.model } }),
      },
    },
    ...syncDependencies(canvas, id, request, context),
    ...(earlier ? [connect(context.newId(), earlier.id, id, "lineage")] : []),
    ...kept.map(
      (edge): Draft => ({ type: "edge.created", data: { ...edgeCreationOf(edge), id: context.newId(), to: id } }),
    ),
  ];
}

/** Selects the new version, unless a person has made a choice among its candidates while it was being made. */
export function supersede(canvas: Canvas, id: string, earlier: Node, { basedOn, run }: ToolContext): Draft[] {
  const selected = versions(canvas, earlier.id).filter((node) => node.choice === "selected" && node.id !== id);
  if (selected.some(({ chosenAt = 0 }) => chosenAt > basedOn)) return [];
  // The later of two selections wins, so it does no harm to leave one that this run may not clear.
  const clearable = selected.filter(
    (node) =>
      node.changed.seq <= basedOn && chainOf(canvas, run.actor).every((member) => inScope(canvas, member, node.id)),
  );
  return [
    ...clearable.map((node): Draft => ({ type: "node.chosen", data: { id: node.id, choice: null } })),
    { type: "node.chosen", data: { id, choice: "selected" } },
  ];
}
