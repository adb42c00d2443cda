import { EDGE_FIELDS, type Edge, isAcyclic } from "../../schema/edge.ts";
import type { Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import type { Skipped } from "../../schema/restored.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf } from "../canvas/graph.ts";
import { nameOf } from "../canvas/naming.ts";
import { type ChangeSet, isSameNode, nodeStateOf } from "./changes.ts";
import { fieldsToSet, nodeEvents } from "./node-events.ts";
import { type PlanSubject, TakeBackPlan } from "./plan.ts";
import { restoreReadings } from "./restore-readings.ts";
import { rewindNode } from "./rewind-node.ts";
import { EDGE_IDENTITY, isSameEdge, type Rewound, rewindRecord } from "./rewind-record.ts";
import { takeBackOtherRecords } from "./take-back-other.ts";

/**
 * The one mechanism behind undo, redo, revert, restore and undoing a run. They differ only in which events they choose.
 *
 *     chosen events --changesIn--> ChangeSet --rewind each record--> targets --compare with the canvas--> events, skipped
 *
 * 1. With nobody else at work, taking a change back leaves all that a person can see as it was before the change.
 * 2. Other work is never removed or hidden. A field returns only if it is still as the change left it, text returns by
 *    character, and a node goes only if nobody has built on it. Whatever stays is named in `skipped`.
 *
 * The result is an ordinary proposal, so it can be taken back in turn. That is all that redo is.
 */

export interface TakeBackOptions {
  /** The author is undoing their own work, so their later edits do not keep a node. */
  isOwn?: boolean;
  /** The result is for a client's view, until the server's arrives. */
  isPreview?: boolean;
  /** A restore rolls back only nodes and edges, whatever is attached to them. `nodes` limits it to some. */
  restore?: { nodes?: ReadonlySet<string> };
}

function rewindEdges(canvas: Canvas, changes: ChangeSet, only?: ReadonlySet<string>): Map<string, Rewound<Edge>> {
  const edges = new Map<string, Rewound<Edge>>();
  for (const [id, transitions] of changes.of("edge")) {
    const rewound = rewindRecord(canvas.edges.get(id), transitions, EDGE_IDENTITY, EDGE_FIELDS);
    const { from = "", to = "" } = rewound.target ?? {};
    if (!only || (!canvas.edges.has(id) && (only.has(from) || only.has(to)))) edges.set(id, rewound);
  }
  return edges;
}

/** Finds what would be lost with a node: a link that is not being taken back, or a comment made after it appeared. */
function attachmentFinder(canvas: Canvas, edges: Map<string, Rewound<Edge>>) {
  // For each node, the seq of its latest comment, and of its latest link that stays or comes back.
  const [commented, linked] = [new Map<string, number>(), new Map<string, number>()];
  const note = (latest: Map<string, number>, id: string, seq: number) =>
    latest.set(id, Math.max(seq, latest.get(id) ?? 0));
  for (const { node, seq } of canvas.comments.values()) note(commented, node, seq);
  for (const { target } of edges.values())
    if (target) for (const end of [target.from, target.to]) note(linked, end, target.seq);
  const stays = (edge: Edge): boolean => !edges.has(edge.id) || isSameEdge(edge, edges.get(edge.id)?.target);
  return (id: string, seq: number): string | undefined => {
    if ((commented.get(id) ?? 0) > seq) return "it has been commented on since";
    if ((linked.get(id) ?? 0) > seq || edgesOf(canvas, id).some(stays)) return "it has been linked since";
  };
}

export function takeBack(
  canvas: Canvas,
  changes: ChangeSet,
  author: Member,
  { isOwn, isPreview, restore }: TakeBackOptions = {},
): { events: Payload[]; skipped: Skipped[] } {
  const plan = new TakeBackPlan(canvas, author);
  const only = restore?.nodes;
  const called = (id: string): string => {
    const [first] = changes.of("node").get(id) ?? [];
    const node = canvas.nodes.get(id) ?? (first?.before ?? first?.after)?.node;
    return node ? `“${nameOf(node)}”` : "a deleted node";
  };
  const nodeSubject = (id: string): PlanSubject => ({ kind: "node", id, name: called(id) });
  const edgeSubject = ({ id, from, to }: Edge): PlanSubject => {
    return { kind: "edge", id, name: `the link from ${called(from)} to ${called(to)}` };
  };

  if (!restore) takeBackOtherRecords(plan, changes);
  const edges = rewindEdges(canvas, changes, only);
  const attachmentTo = restore ? () => undefined : attachmentFinder(plan.canvas, edges);
  const rewind = { deleted: changes.deleted, attachmentTo, owner: isOwn ? author.actor : undefined, isPreview };
  const chosen = [...changes.of("node")].filter(([id]) => only?.has(id) ?? true);
  const nodes = new Map(chosen.map(([id, steps]) => [id, rewindNode(nodeStateOf(canvas, id), steps, rewind)]));

  for (const [id, { target, reasons }] of edges) {
    const now = canvas.edges.get(id);
    const [first] = changes.of("edge").get(id) ?? [];
    const edge = now ?? first?.before ?? first?.after;
    if (edge) plan.skip(edgeSubject(edge), ...reasons);
    // A node that stays keeps its inputs, and with them its place among its versions.
    if (!now || (!target && nodes.get(now.to)?.isKept)) continue;
    if (!isSameEdge(now, target)) plan.add(edgeSubject(now), { type: "edge.deleted", data: { id } });
    // An edge that changes its relation could close a cycle with another that has yet to change.
    else if (edges.size > 1 && now.relation !== target?.relation && isAcyclic(now.relation)) {
      plan.add(edgeSubject(now), { type: "edge.updated", data: { id, relation: "reference" } });
    }
  }
  for (const [id, { target, reasons, via }] of nodes) {
    const subject = nodeSubject(id);
    plan.skip(subject, ...reasons);
    for (const state of via ? [via, target] : [target]) {
      for (const event of nodeEvents(plan.canvas, id, state, author.actor)) plan.add(subject, event);
    }
  }
  for (const [id, { target }] of edges) {
    if (!target) continue;
    const now = plan.canvas.edges.get(id);
    const fields = now && fieldsToSet(now, target, EDGE_FIELDS);
    if (!plan.canvas.nodes.has(target.from) || !plan.canvas.nodes.has(target.to)) {
      plan.skip(edgeSubject(target), "one of its ends is gone");
    } else if (!fields) plan.add(edgeSubject(target), { type: "edge.restored", data: target });
    else if (Object.keys(fields).length > 0) {
      plan.add(edgeSubject(target), { type: "edge.updated", data: { id, ...fields } });
      const { relation } = canvas.edges.get(id) ?? target;
      const isStranded = ![target.relation, relation].includes(plan.canvas.edges.get(id)?.relation ?? relation);
      if (isStranded) plan.add(edgeSubject(target), { type: "edge.updated", data: { id, relation } });
    }
  }
  for (const [id, { target }] of nodes) {
    const now = nodeStateOf(canvas, id);
    if (target?.node.choice !== "selected" || !isSameNode(now, target) || now?.node.choice === "selected") continue;
    plan.add(nodeSubject(id), { type: "node.chosen", data: { id, choice: "selected" } });
  }
  restoreReadings(plan, canvas, changes, (id) => (only?.has(id) ?? true) && !nodes.get(id)?.reasons.length);
  return { events: plan.events, skipped: plan.skipped };
}
