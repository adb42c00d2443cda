import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { type MakerCall, madeBy } from "../../../projections/canvas/rebuild.ts";
import { activeRuns } from "../../../projections/canvas/runs.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Payload } from "../../../schema/events.ts";
import { DEFAULT_SIZE, type Node } from "../../../schema/node.ts";
import { Refused } from "../../../schema/refusal.ts";
import { adoptError, type ToolContext, ToolFailure, type ToolResult } from "../../agents/plugins/tool.ts";
import type { Maker, Making, Product } from "./maker.ts";
import { create, type MakeRequest, supersede, wire } from "./place-output.ts";

export type MadeResult = { node: string } & Record<string, unknown>;

const EXCERPT = 4_000;

const findMade = (canvas: Canvas, is: (made: MakerCall, node: Node) => boolean): Node | undefined =>
  [...canvas.nodes.values()].findLast((node) => {
    const made = madeBy(node);
    return made !== undefined && is(made, node);
  });

/** The node that has, or is about to have, what this order would make. Only paid work is shared with other nodes. */
export function findCachedOutput(
  canvas: Canvas,
  maker: Maker,
  { key, earlier, supersedes }: MakeRequest,
): Node | undefined {
  const isPaid = maker.effects?.includes("costs");
  // Undo and restore can bring back a running node after its step has ended, and nothing will finish that one.
  const isUnderWay = (made: MakerCall): boolean => activeRuns(canvas).some(({ step }) => step?.id === made.step);
  const isTwin = (made: MakerCall, { status, choice }: Node): boolean =>
    made.key === key && choice !== "rejected" && (status === "ready" || (status === "running" && isUnderWay(made)));
  if (!earlier) return isPaid ? findMade(canvas, isTwin) : undefined;
  // What comes from the web can change while its address stays the same.
  const isRepeatable = isPaid || !maker.effects?.includes("outside");
  return supersedes && isRepeatable && earlier.status === "ready" && madeBy(earlier)?.key === key ? earlier : undefined;
}

function reuse(twin: Node, order: MakeRequest, context: ToolContext): ToolResult<MadeResult> {
  const { id } = twin;
  return {
    summary: `"${nameOf(twin)}" was already made from the same inputs`,
    result: { node: id },
    usd: 0,
    changes: (canvas) =>
      twin === order.earlier
        ? [{ type: "node.updated", data: { id, readAt: context.readAt } }, ...wire(canvas, id, order, context)]
        : [],
  };
}

/** A node that has no output yet is filled, where one that has is given a new version. */
const isBlank = (node: Node | undefined, order: MakeRequest): node is Node =>
  order.supersedes &&
  node?.kind === order.kind &&
  (node.status === "planned" || node.status === "failed") &&
  !node.outputs?.length &&
  !node.lockedBy;

/** A result is never thrown away: if its node was deleted, locked or set back meanwhile, it gets another. */
function outputNodeId(canvas: Canvas, own: string, context: ToolContext): string {
  const waiting = canvas.nodes.get(own);
  return waiting?.status === "running" && !waiting.lockedBy ? own : context.id("second output");
}

function land(canvas: Canvas, own: string, product: Product, order: MakeRequest, context: ToolContext): Payload[] {
  const waiting = canvas.nodes.get(own);
  const { asset, fields: { title, ...fields } = {}, facts } = product;
  const id = outputNodeId(canvas, own, context);
  const opening = id === own ? [] : create(canvas, id, { ...order, earlier: waiting ?? order.earlier }, context);
  const box = opening[0]?.type === "node.created" ? { ...DEFAULT_SIZE[order.kind], ...opening[0].data } : waiting;
  const named = title && !order.title && !order.earlier && { title: clip(title, 200) };
  const params = { ...(id === own ? waiting?.params : order.fields.params), ...facts };
  return [
    ...opening,
    ...(order.supersedes && order.earlier && order.earlier.id !== id
      ? supersede(canvas, id, order.earlier, context)
      : []),
    {
      type: "node.updated",
      data: { id, ...fields, ...named, ...(asset && { outputs: [asset.hash] }), params, status: "ready", error: null },
    },
    ...((box && product.more?.(canvas, { id, x: box.x, y: box.y, width: box.width, height: box.height })) ?? []),
  ];
}

export async function runMaker(
  maker: Maker,
  order: MakeRequest,
  context: ToolContext,
): Promise<ToolResult<MadeResult>> {
  const { canvas, step } = context;
  const resumed = findMade(canvas, (made) => made.step === step);
  let twin = resumed ? undefined : findCachedOutput(canvas, maker, order);
  if (twin?.status === "running") {
    const { id } = twin;
    context.progress("Waiting for the same work in another run");
    await context.until(() => canvas.nodes.get(id)?.status !== "running");
    twin = canvas.nodes.get(id);
    // The call was priced as free, so it must not go on to pay.
    if (twin?.status !== "ready")
      throw new ToolFailure("The same work was under way in another run, and did not finish.", { usd: 0 });
  }
  if (twin) return reuse(twin, order, context);

  const abandoned = findMade(
    canvas,
    (made, { status }) => made.key === order.key && status === "failed" && made.job !== undefined,
  );
  const blank = isBlank(order.earlier, order) ? order.earlier : undefined;
  const id = resumed?.id ?? blank?.id ?? context.id("output");
  const made: MakerCall = { tool: maker.name, key: order.key, step };
  const fields = { ...order.fields, params: { ...order.fields.params, made } };
  await context.commit("node", (now) =>
    blank
      ? [
          { type: "node.updated", data: { id, ...fields, status: "running", error: null, readAt: context.readAt } },
          ...wire(now, id, order, context),
        ]
      : create(now, id, { ...order, fields }, context),
  );

  const making: Making = Object.assign(Object.create(context), {
    unfinished: abandoned && madeBy(abandoned)?.job,
    noteJob: (job?: string) =>
      context.commit(`job ${job}`, ({ nodes }) => {
        const node = nodes.get(id);
        return node && !node.lockedBy
          ? [{ type: "node.updated", data: { id, params: { ...node.params, made: { ...made, ...(job && { job }) } } } }]
          : [];
      }),
  });
  const product = await maker.make(order.plan.job, making).catch((thrown) => {
    const error = adoptError(thrown);
    // Here the fault lies in the material, and everyone who sees the failed node should learn it.
    throw error instanceof Refused ? new ToolFailure(error.detail, { code: error.code, usd: 0 }) : error;
  });
  const { asset, facts, remark, usd } = product;
  const text = product.fields?.text;
  const finished = { ...order, fields };
  return {
    summary: `Made "${clip(order.title ?? product.fields?.title ?? order.plan.title, 120)}". ${remark ?? ""}`.trim(),
    result: {
      node: outputNodeId(canvas, id, context),
      ...facts,
      ...(text && { text: clip(text, EXCERPT) }),
    },
    images: asset?.width ? [asset.hash] : undefined,
    usd,
    changes: (now) => land(now, id, product, finished, context),
  };
}
