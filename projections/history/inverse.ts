import type { Edge } from "../../schema/edge.ts";
import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { type Canvas, overlayOn } from "../canvas/canvas.ts";
import { edgesOf } from "../canvas/graph.ts";
import { deleteEdge, deleteNode, recreateEdge, recreateNode, resetEdge, resetNode } from "../editing/drafts.ts";
import { applyAllowed } from "../rules/decide.ts";
import { isSame } from "../values/equality.ts";
import type { Diff, Difference } from "./diff.ts";

/** The fields that are still as the change left them. */
function untouched<Value>({ after, fields }: Difference<Value>, now: Value): (keyof Value)[] {
  return fields.filter((field) => isSame(now[field], after?.[field]));
}

type Ownership = (canvas: Canvas, node: Node, author: string) => boolean;

/** Deleting a node would also take what others have written in it or linked to it. */
function isSoleAuthor(canvas: Canvas, { id, changed }: Node, author: string): boolean {
  return (
    changed.actor === author && changed.rivalSeq === 0 && edgesOf(canvas, id).every(({ actor }) => actor === author)
  );
}

function invertNode(canvas: Canvas, difference: Difference<Node>, author: string, isAllTheirs: Ownership): Draft[] {
  const { id, before, after } = difference;
  const now = canvas.nodes.get(id);
  if (!now) return before && !after ? recreateNode(before) : [];
  if (!after) return [];
  const lockedByChange = now.lockedBy === author && after.lockedBy === author;
  const unlock: Draft[] = now.lockedBy === author ? [{ type: "node.unlocked", data: { id } }] : [];
  if (before?.kind !== after.kind) {
    if (!isAllTheirs(canvas, now, author)) return [];
    const former = before ? [...recreateNode(before), ...edgesOf(canvas, id).map(recreateEdge)] : [];
    return [...unlock, deleteNode(id), ...former];
  }
  const moved = now.x !== after.x || now.y !== after.y;
  const fields = untouched(difference, now).filter((field) => !moved || (field !== "x" && field !== "y"));
  // A lock that was lifted for the change and put back has to be lifted again.
  const relocks = lockedByChange && before.lockedBy && fields.length > 0;
  return relocks ? [...unlock, ...resetNode(before, [...fields, "lockedBy"])] : resetNode(before, fields);
}

/** An id can be used again, so an edge is the same one only while it has the same ends. */
const joinsSame = (a?: Edge, b?: Edge): boolean => a?.from === b?.from && a?.to === b?.to;

function unlink(canvas: Canvas, { id, before, after }: Difference<Edge>): Draft[] {
  const now = canvas.edges.get(id);
  return !joinsSame(before, after) && joinsSame(now, after) && now?.actor === after?.actor ? [deleteEdge(id)] : [];
}

function reset(canvas: Canvas, difference: Difference<Edge>): Draft[] {
  const { id, before, after } = difference;
  const now = canvas.edges.get(id);
  if (!before || !now || !joinsSame(before, after) || !joinsSame(now, after)) return [];
  return resetEdge(before, untouched(difference, now));
}

const relink = ({ before, after }: Difference<Edge>): Draft[] =>
  before && !joinsSame(before, after) ? [recreateEdge(before)] : [];

/**
 * Drafts that take back `author`'s changes, latest first, from today's canvas. Whatever someone has changed since is
 * left alone, and so is whatever no longer fits, such as an edge to a node that is gone.
 */
export function invert(
  canvas: Canvas,
  changes: readonly Diff[],
  author: string,
  isAllTheirs: Ownership = isSoleAuthor,
): Draft[] {
  const overlay = overlayOn(canvas);
  const allowed = (drafts: Draft[]): Draft[] => applyAllowed(overlay, drafts, author);
  return changes
    .toReversed()
    .flatMap(({ nodes, edges }) => [
      ...edges.flatMap((edge) => allowed(unlink(overlay, edge))),
      ...nodes.flatMap((node) => allowed(invertNode(overlay, node, author, isAllTheirs))),
      ...edges.flatMap((edge) => allowed(reset(overlay, edge))),
      ...allowed(edges.flatMap(relink)),
    ]);
}
