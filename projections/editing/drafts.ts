import { EDGE_FIELDS, type Edge } from "../../schema/edge.ts";
import type { DataOf, Draft } from "../../schema/events.ts";
import { NODE_FIELDS, type Node } from "../../schema/node.ts";

/** Drafts that make a node or an edge as it once was: the common ground of undo, restore and paste. */

const present = <Value>(record: Value, fields: readonly (keyof Value)[]): object =>
  Object.fromEntries(fields.flatMap((field) => (record[field] === undefined ? [] : [[field, record[field]]])));

const orNull = <Value>(record: Value, fields: readonly (keyof Value)[]): object =>
  Object.fromEntries(fields.map((field) => [field, record[field] ?? null]));

export function creationOf(node: Node): DataOf<"node.created"> {
  const { id, kind, x, y } = node;
  const making = present(node.provenance, ["run", "step", "tool", "model"]);
  return { id, kind, x, y, ...present(node, NODE_FIELDS), ...(Object.keys(making).length > 0 && { making }) };
}

/** `foreign` may hold the old id, and whatever is making the original will never finish the copy. */
export function copyOf(node: Node): DataOf<"node.created"> {
  const { foreign: _foreign, ...creation } = creationOf(node);
  return node.status === "running" ? { ...creation, status: "planned" } : creation;
}

export function edgeCreationOf(edge: Edge): DataOf<"edge.created"> {
  const { id, from, to, relation } = edge;
  return { id, from, to, relation, ...present(edge, EDGE_FIELDS) };
}

export function recreateNode(node: Node): Draft[] {
  const { id, choice, lockedBy } = node;
  const drafts: Draft[] = [{ type: "node.created", data: creationOf(node) }];
  if (choice) drafts.push({ type: "node.chosen", data: { id, choice } });
  if (lockedBy) drafts.push({ type: "node.locked", data: { id } });
  return drafts;
}

/** Sets these fields of a node to what they are in `target`. */
export function resetNode(target: Node, fields: readonly (keyof Node)[]): Draft[] {
  const { id, x, y, choice = null, lockedBy } = target;
  const updated = NODE_FIELDS.filter((field) => fields.includes(field));
  const drafts: Draft[] = [];
  if (fields.includes("lockedBy") && !lockedBy) drafts.push({ type: "node.unlocked", data: { id } });
  if (fields.includes("x") || fields.includes("y")) drafts.push({ type: "node.moved", data: { id, x, y } });
  if (updated.length > 0) drafts.push({ type: "node.updated", data: { id, ...orNull(target, updated) } });
  if (fields.includes("choice")) drafts.push({ type: "node.chosen", data: { id, choice } });
  if (fields.includes("lockedBy") && lockedBy) drafts.push({ type: "node.locked", data: { id } });
  return drafts;
}

export function resetEdge(target: Edge, fields: readonly (keyof Edge)[]): Draft[] {
  const updated = EDGE_FIELDS.filter((field) => fields.includes(field));
  return updated.length > 0 ? [{ type: "edge.updated", data: { id: target.id, ...orNull(target, updated) } }] : [];
}

export const deleteNode = (id: string): Draft => ({ type: "node.deleted", data: { id } });
export const deleteEdge = (id: string): Draft => ({ type: "edge.deleted", data: { id } });
export const recreateEdge = (edge: Edge): Draft => ({ type: "edge.created", data: edgeCreationOf(edge) });
