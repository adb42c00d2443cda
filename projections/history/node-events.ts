import type { Payload } from "../../schema/events.ts";
import { NODE_FIELDS, type Node } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { madeBy } from "../canvas/rebuild.ts";
import { runsOn } from "../canvas/runs.ts";
import { isSame } from "../values/equality.ts";
import { isSameNode, nodeStateOf } from "./changes.ts";
import type { NodeTarget } from "./rewind-node.ts";

/** The data of an update that gives `now` these fields of `target`. It is empty if they already agree. */
export function fieldsToSet<Value>(now: Value, target: Value, fields: readonly (keyof Value)[]): object {
  const differing = fields.filter((field) => !isSame(now[field], target[field]));
  return Object.fromEntries(differing.map((field) => [field, target[field] ?? null]));
}

/** A node returns without files that have been erased, and as planned if the step that was making it has ended. */
function feasible(canvas: Canvas, node: Node): Node {
  const isAbandoned =
    node.status === "running" &&
    madeBy(node) &&
    canvas.nodes.get(node.id)?.status !== "running" &&
    runsOn(canvas, node.id).length === 0;
  const outputs = node.outputs?.filter((hash) => canvas.assets.has(hash));
  return { ...node, ...(outputs && { outputs }), ...(isAbandoned && { status: "planned" }) };
}

function edits(now: Node, target: Node, update: string | undefined, actor: string): Payload[] {
  const { id, x, y, lockedBy, choice = null } = target;
  const fields = { ...fieldsToSet(now, target, NODE_FIELDS), ...(update && { text: target.text, update }) };
  const events: Payload[] = [];
  if (now.x !== x || now.y !== y) events.push({ type: "node.moved", data: { id, x, y } });
  if (Object.keys(fields).length > 0) events.push({ type: "node.updated", data: { id, ...fields } });
  const touchesLock = events.length > 0 || now.lockedBy !== lockedBy;
  if (touchesLock && now.lockedBy) events.unshift({ type: "node.unlocked", data: { id } });
  if (touchesLock && lockedBy === actor) events.push({ type: "node.locked", data: { id } });
  else if (touchesLock && lockedBy) events.push({ type: "lock.restored", data: { id, lockedBy } });
  const chosen = choice === "selected" ? null : choice;
  if (choice !== (now.choice ?? null) && chosen !== (now.choice ?? null)) {
    events.push({ type: "node.chosen", data: { id, choice: chosen } });
  }
  return events;
}

/** The events that turn a node into `target`, or remove it. Selecting it is left until its lineage is in place. */
export function nodeEvents(canvas: Canvas, id: string, target: NodeTarget | undefined, actor: string): Payload[] {
  const now = nodeStateOf(canvas, id);
  if (now && target && isSameNode(now, target)) {
    return edits(now.node, feasible(canvas, target.node), target.update, actor);
  }
  const events: Payload[] = [];
  if (now?.node.lockedBy) events.push({ type: "node.unlocked", data: { id } });
  if (now) events.push({ type: "node.deleted", data: { id } });
  if (target) {
    const shared = (target.update ? target.shared?.edit(target.update, actor) : target.shared)?.store();
    events.push({ type: "node.restored", data: { ...feasible(canvas, target.node), ...(shared && { shared }) } });
  }
  return events;
}
