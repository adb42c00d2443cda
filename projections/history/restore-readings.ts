import type { Edge } from "../../schema/edge.ts";
import type { Node } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf } from "../canvas/graph.ts";
import { digestOf, EARLIER_CONTENT } from "../canvas/readings.ts";
import { type ChangeSet, readingOf } from "./changes.ts";
import type { TakeBackPlan } from "./plan.ts";
import { isSameEdge } from "./rewind-record.ts";

const digestIn = (reading?: string | Node): string | undefined =>
  typeof reading === "object" ? digestOf(reading) : reading;

/** An input may change between its reading and the writing of the output. Only that change knows what was read. */
function readBeforeChange({ nodes }: Canvas, changes: ChangeSet, { from, to }: Edge): Node | undefined {
  const readAt = nodes.get(to)?.readAt;
  if (readAt === undefined) return undefined;
  return changes.revisions.get(from)?.find(({ node, until }) => node.revisedAt <= readAt && readAt < until)?.node;
}

/** Taking work back does not count as reading an input, so each dependency keeps or regains the reading that it had. */
export function restoreReadings(
  plan: TakeBackPlan,
  canvas: Canvas,
  changes: ChangeSet,
  isRewound: (node: string) => boolean,
): void {
  const { readings, edges, nodes } = plan.canvas;
  const unresolved = [...changes.revisions.keys()]
    .flatMap((node) => edgesOf(canvas, node).map(({ id }) => id))
    .filter((id) => canvas.readings.get(id) === EARLIER_CONTENT);
  for (const id of new Set([
    ...changes.of("reading").keys(),
    ...readings.touched(),
    ...edges.touched(),
    ...unresolved,
  ])) {
    const edge = edges.get(id);
    const input = edge?.relation === "dependency" ? nodes.get(edge.from) : undefined;
    if (!edge || !input) continue;
    const existed = isSameEdge(canvas.edges.get(id), edge);
    let digest = existed ? digestIn(readingOf(canvas, id)) : undefined;
    const transitions = isRewound(edge.to) || digest === undefined ? (changes.of("reading").get(id) ?? []) : [];
    const current = digest;
    for (const { before, after } of transitions.toReversed()) {
      if (digest === undefined || digest === digestIn(after)) digest = digestIn(before);
    }
    digest ??= current;
    if (digest === EARLIER_CONTENT) digest = digestIn(readBeforeChange(plan.canvas, changes, edge)) ?? digest;
    if (digest === undefined || digest === digestIn(readingOf(plan.canvas, id))) continue;
    const subject = { kind: "edge", id, name: "a stale mark" } as const;
    plan.add(subject, { type: "reading.restored", data: { id, digest: digest === digestOf(input) ? null : digest } });
  }
}
