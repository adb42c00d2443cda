import { EDGE_FIELDS, type Edge } from "../../schema/edge.ts";
import { NODE_FIELDS, type Node } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import type { Table } from "../canvas/table.ts";
import { isSame } from "../values/equality.ts";

/** A record that was added (no `before`), removed (no `after`) or changed in `fields`. */
export interface Difference<Value> {
  id: string;
  before?: Value;
  after?: Value;
  fields: (keyof Value)[];
}

export interface Diff {
  nodes: Difference<Node>[];
  edges: Difference<Edge>[];
}

export const NODE_STATE = ["kind", "x", "y", ...NODE_FIELDS, "choice", "lockedBy"] as const;
const EDGE_STATE = ["from", "to", ...EDGE_FIELDS] as const;

function compare<Value>(from: Table<Value>, to: Table<Value>, state: readonly (keyof Value)[]): Difference<Value>[] {
  return [...new Set([...from.keys(), ...to.keys()])].flatMap((id) => {
    const [before, after] = [from.get(id), to.get(id)];
    if (before === after) return [];
    const fields = before && after ? state.filter((field) => !isSame(before[field], after[field])) : [];
    return before && after && fields.length === 0 ? [] : [{ id, before, after, fields }];
  });
}

export function diff(before: Canvas, after: Canvas): Diff {
  return {
    nodes: compare(before.nodes, after.nodes, NODE_STATE),
    edges: compare(before.edges, after.edges, EDGE_STATE),
  };
}
