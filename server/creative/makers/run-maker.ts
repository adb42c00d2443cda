import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { type MakerCall, madeBy } from "../../../projections/canvas/rebuild.ts";
import { activeRuns } from "../../../projections/canvas/runs.ts";
import { clip } from "../../../projections/values/excerpt.ts";
import { fittedWarnings, warningsOn } from "../../../projections/values/warnings.ts";
import type { Payload } from "../../../schema/events.ts";
import { DEFAULT_SIZE, type Node } from "../../../schema/node.ts";
import { Refused } from "../../../schema/refusal.ts";
import { adoptError, type ToolContext, ToolFailure, type ToolResult } from "../../agents/plugins/tool.ts";
import type { MakeContext, Maker, Product } from "./maker.ts";
import { createOutput, type MakeRequest, supersede, syncDependencies } from "./place-output.ts";

export type MadeResult = { node: string } & Record<string, unknown>;

const EXCERPT = 4_000;

const findMade = (canvas: Canvas, is: (made: MakerCall, node: Node) => boolean): Node | undefined =>
  [...canvas.nodes.values()].findLast((node) => {
    const made = madeBy(node);
    return made !== undefined && is(made, node);
  });

/** The node that has, or is about to have, the output of this request. Only paid work is shared with other nodes. */
export function findCachedOutput(
  canvas: Canvas,
  maker: Maker,
  { key, earlier, supersedes }: MakeRequest,
): Node | undefined {
  const isPaid = maker.effects?.includes("costs");
  // Undo and restore can bring back a running node after its step has ended, and nothing will finish that one.
  const isUnderWay = (made: MakerCall): boolean => activeRuns(canvas).some(({ step }) => step?.id === made.step);
  const isSameOutput = (made: MakerCall, { status, choice }: Node): boolean =>
    made.key === key && choice !== "rejected" && (status === "ready" || (status === "running" && isUnderWay(made)));
  if (!earlier) return isPaid ? findMade(canvas, isSameOutput) : undefined;
  // What comes from the web can change while its address stays the same.
  const isRepeatable = isPaid || !maker.effects?.includes("outside");
  return supersedes && isRepeatable && earlier.status === "ready" && madeBy(earlier)?.key === key ? earlier : undefined;
}

function reuse(cached: Node, request: MakeRequest, context: ToolContext): ToolResult<MadeResult> {
  const { id } = cached;
  return {
    summary: `"${nameOf(cached)}" was already made from the same inputs`,
    result: { node: id },
    warnings: warningsOn(cached),
    usd: 0,
    changes: (canvas) =>
      cached === request.earlier
        ? [
            { type: "node.updated", data: { id, readAt: context.readAt } },
            ...syncDependencies(canvas, id, request, context),
          ]
        : [],
  };
}

/**
 * Whether the output goes into the replaced node itself. A node that already has an output gets a new version instead.
 */
const isBlank = (node: Node | undefined, request: MakeRequest): node is Node =>
  request.supersedes &&
  node?.kind === request.kind &&
  (node.status === "planned" || node.status === "failed") &&
  !node.outputs?.length &&
  !node.lockedBy;

/** A result is never thrown away: if its node was deleted, locked or set back meanwhile, it gets another. */
function outputNodeId(canvas: Canvas, own: string, context: ToolContext): string {
  const waiting = canvas.nodes.get(own);
  return waiting?.status === "running" && !waiting.lockedBy ? own : context.id("second output");
}

function finishOutput(
  canvas: Canvas,
  own: string,
  product: Product,
  request: MakeRequest,
  context: ToolContext,
): Payload[] {
  const waiting = canvas.nodes.get(own);
  const { asset, fields: { title, ...fields } = {}, facts, warnings = [] } = product;
  const id = outputNodeId(canvas, own, context);
  const opening =
    id === own ? [] : createOutput(canvas, id, { ...request, earlier: waiting ?? request.earlier }, context);
  const box = opening[0]?.type === "node.created" ? { ...DEFAULT_SIZE[request.kind], ...opening[0].data } : waiting;
  const named = title && !request.title && !request.earlier && { title: clip(title, 200) };
  const { warnings: _earlier, ...given } = (id === own ? waiting?.params : request.fields.params) ?? {};
  const params = { ...given, ...facts, ...(warnings.length > 0 && { warnings: fittedWarnings(warnings) }) };
  return [
    ...opening,
    ...(request.supersedes && request.earlier && request.earlier.id !== id
      ? supersede(canvas, id, request.earlier, context)
      : []),
    {
      type: "node.updated",
      data: { id, ...fields, ...named, ...(asset && { outputs: [asset.hash] }), params, status: "ready", error: null },
    },
    ...((box && product.more?.(canvas, { id, params, x: box.x, y: box.y, width: box.width, height: box.height })) ??
      []),
  ];
}

export async function runMaker(
  maker: Maker,
  request: MakeRequest,
  context: ToolContext,
): Promise<ToolResult<MadeResult>> {
  const { canvas, step } = context;
  const resumed = findMade(canvas, (made) => made.step === step);
  let cached = resumed ? undefined : findCachedOutput(canvas, maker, request);
  if (cached?.status === "running") {
    const { id } = cached;
    context.progress("Waiting for the same work in another run");
    await context.until(() => canvas.nodes.get(id)?.status !== "running");
    cached = canvas.nodes.get(id);
    // The call was priced as free, so it must not go on to pay.
    if (cached?.status !== "ready")
      throw new ToolFailure("The same work was under way in another run, and did not finish.", { usd: 0 });
  }
  if (cached) return reuse(cached, request, context);

  const abandoned = findMade(
    canvas,
    (made, { status }) => made.key === request.key && status === "failed" && made.job !== undefined,
  );
  const blank = isBlank(request.earlier, request) ? request.earlier : undefined;
  const id = resumed?.id ?? blank?.id ?? context.id("output");
  const made: MakerCall = { tool: maker.name, key: request.key, step };
  const fields = { ...request.fields, params: { ...request.fields.params, made } };
  await context.commit("node", (now) =>
    blank
      ? [
          { type: "node.updated", data: { id, ...fields, status: "running", error: null, readAt: context.readAt } },
          ...syncDependencies(now, id, request, context),
        ]
      : createOutput(now, id, { ...request, fields }, context),
  );

  const makeContext: MakeContext = Object.assign(Object.create(context), {
    earlier: request.earlier,
    title: request.title,
    unfinished: abandoned && madeBy(abandoned)?.job,
    noteJob: (job?: string) =>
      context.commit(`job ${job}`, ({ nodes }) => {
        const node = nodes.get(id);
        return node && !node.lockedBy
          ? [{ type: "node.updated", data: { id, params: { ...node.params, made: { ...made, ...(job && { job }) } } } }]
          : [];
      }),
  });
  const product = await maker.make(request.plan.job, makeContext).catch((thrown) => {
    const error = adoptError(thrown);
    // A refusal here is about the input files. It becomes a public failure, so that the failed node shows the reason.
    throw error instanceof Refused ? new ToolFailure(error.detail, { code: error.code, usd: 0 }) : error;
  });
  const { asset, facts, remark, usd, warnings = [], told } = product;
  const text = product.fields?.text;
  const node = outputNodeId(canvas, id, context);
  const finished = { ...request, fields };
  const title = request.title ?? (request.earlier?.title || product.fields?.title || request.plan.title);
  return {
    summary: `Made "${clip(title, 120)}". ${remark ?? ""}`.trim(),
    result: { node, ...facts, ...told?.result, ...(text && { text: clip(text, EXCERPT) }) },
    warnings: [...warnings, ...(told?.warnings ?? [])].map((warning) => ({ ...warning, node: warning.node ?? node })),
    images: asset?.width ? [asset.hash] : undefined,
    usd,
    changes: (now) => finishOutput(now, id, product, finished, context),
  };
}
