import type { Edge } from "../../schema/edge.ts";
import type { Node } from "../../schema/node.ts";
import { isPlainObject } from "../../schema/values.ts";
import type { Canvas } from "./canvas.ts";
import { edgesOf, selectedAmong, versions } from "./graph.ts";
import { digestOf } from "./readings.ts";

/** Why a node is out of date: its `input` changed, lost its place to another candidate, or is stale itself. */
export interface Staleness {
  reason: "changed" | "replaced" | "inherited";
  input: string;
}

const EDITED = "edited ";

const callOf = ({ params }: Node): Record<string, unknown> => (isPlainObject(params?.made) ? params.made : {});

/** How often a tool's output has had its settings or inputs edited since it was made. */
function editsOf(node: Node): number {
  const key = node.params?.made && callOf(node).key;
  return typeof key === "string" && key.startsWith(EDITED) ? Number(key.slice(EDITED.length)) : 0;
}

/**
 * The `params.made` that makes a tool's output stale. Its key no longer matches any call, so a rebuild makes it anew.
 * The key counts the edits, so that undoing one's own edit keeps the mark of someone else's later one.
 */
export const markedAsEdited = (node: Node): object => ({ ...callOf(node), key: `${EDITED}${editsOf(node) + 1}` });

export function directCause(canvas: Canvas, edge: Edge): "changed" | "replaced" | undefined {
  const [input, output] = [canvas.nodes.get(edge.from), canvas.nodes.get(edge.to)];
  if (!input || !output) return undefined;
  if (editsOf(output) > 0) return "changed";
  const reading = canvas.readings.get(edge.id);
  if (reading !== undefined && reading !== digestOf(input)) return "changed";
  const candidates = versions(canvas, input.id);
  const selected = selectedAmong(candidates);
  if (selected && selected !== input && !candidates.includes(output)) return "replaced";
}

/**
 * A slide shows the selected version of a picture that it names, so what may be out of date is its words. It is stale from
 * that choice until it is next edited. Renaming the picture changes nothing.
 */
function isPictureReplaced(canvas: Canvas, { from, to, seq }: Edge): boolean {
  const selected = selectedAmong(versions(canvas, from));
  const seenAt = Math.max(seq, canvas.nodes.get(to)?.revisedAt ?? 0);
  return selected !== undefined && selected.id !== from && (selected.chosenAt ?? 0) > seenAt;
}

const namesPicture = ({ relation, role, label }: Edge): boolean =>
  relation === "reference" && role === "picture" && label !== undefined;

export function staleNodes(canvas: Canvas): Map<string, Staleness> {
  const stale = new Map<string, Staleness>();
  for (const edge of canvas.edges.values()) {
    const reason = edge.relation === "dependency" && !stale.has(edge.to) && directCause(canvas, edge);
    if (reason) stale.set(edge.to, { reason, input: edge.from });
    else if (namesPicture(edge) && !stale.has(edge.to) && isPictureReplaced(canvas, edge))
      stale.set(edge.to, { reason: "replaced", input: edge.from });
  }
  for (const input of stale.keys()) {
    for (const { from, to, relation } of edgesOf(canvas, input)) {
      if (relation === "dependency" && from === input && !stale.has(to)) stale.set(to, { reason: "inherited", input });
    }
  }
  return stale;
}
