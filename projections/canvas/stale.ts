import type { Edge } from "../../schema/edge.ts";
import type { Canvas } from "./canvas.ts";
import { edgesOf, selectedAmong, versions } from "./graph.ts";
import { digestOf } from "./readings.ts";

/** Why a node is out of date: its `input` changed, lost its place to another candidate, or is stale itself. */
export interface Staleness {
  reason: "changed" | "replaced" | "inherited";
  input: string;
}

export function directCause(canvas: Canvas, edge: Edge): "changed" | "replaced" | undefined {
  const [input, output] = [canvas.nodes.get(edge.from), canvas.nodes.get(edge.to)];
  if (!input || !output) return undefined;
  const reading = canvas.readings.get(edge.id);
  if (reading !== undefined && reading !== digestOf(input)) return "changed";
  const candidates = versions(canvas, input.id);
  const selected = selectedAmong(candidates);
  if (selected && selected !== input && !candidates.includes(output)) return "replaced";
}

export function staleNodes(canvas: Canvas): Map<string, Staleness> {
  const stale = new Map<string, Staleness>();
  for (const edge of canvas.edges.values()) {
    const reason = edge.relation === "dependency" && !stale.has(edge.to) && directCause(canvas, edge);
    if (reason) stale.set(edge.to, { reason, input: edge.from });
  }
  for (const input of stale.keys()) {
    for (const { from, to, relation } of edgesOf(canvas, input)) {
      if (relation === "dependency" && from === input && !stale.has(to)) stale.set(to, { reason: "inherited", input });
    }
  }
  return stale;
}
