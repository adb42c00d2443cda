import { EDGE_FIELDS, type Edge } from "../../schema/edge.ts";
import type { DataOf, Draft } from "../../schema/events.ts";
import { NODE_FIELDS, type Node } from "../../schema/node.ts";

/** The data that creates a copy of a node or an edge. */

const present = <Value>(record: Value, fields: readonly (keyof Value)[]): object =>
  Object.fromEntries(fields.flatMap((field) => (record[field] === undefined ? [] : [[field, record[field]]])));

function creationOf(node: Node): DataOf<"node.created"> {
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

export const deleteNode = (id: string): Draft => ({ type: "node.deleted", data: { id } });
export const deleteEdge = (id: string): Draft => ({ type: "edge.deleted", data: { id } });
