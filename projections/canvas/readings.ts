import { toHexString } from "lib0/buffer";
import { digest } from "lib0/hash/sha256";
import type { Edge } from "../../schema/edge.ts";
import type { Node } from "../../schema/node.ts";
import { isPlainObject } from "../../schema/values.ts";
import type { Canvas } from "./canvas.ts";
import { edgesOf } from "./graph.ts";

/**
 * A reading is the digest of a dependency's input as its consumer read it. `canvas.readings` has one only for edges
 * whose input has been revised since: an edge without one has read the input as it is now. So the first keystroke in
 * an input costs one digest, and the later ones cost none.
 */

/** Changing one of these makes the node's consumers stale. */
export const READ_BY_CONSUMERS = ["title", "text", "url", "prompt", "params", "outputs"] as const;

/** For a consumer whose `readAt` lies before the input's last revision. It equals no digest. */
export const EARLIER_CONTENT = "earlier";

const digests = new WeakMap<Node, string>();

const withSortedKeys = (_key: string, value: unknown): unknown =>
  isPlainObject(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

export function digestOf(node: Node): string {
  const known = digests.get(node);
  if (known) return known;
  // Some readers get a node without its warnings, and must find the same digest.
  const read = { ...node, params: node.params && { ...node.params, warnings: undefined } };
  const content = READ_BY_CONSUMERS.map((field) => read[field]);
  const hex = toHexString(digest(new TextEncoder().encode(JSON.stringify(content, withSortedKeys)))).slice(0, 32);
  digests.set(node, hex);
  return hex;
}

/** Call it before `input` is revised, to record what its consumers have read. */
export function pinReadings(canvas: Canvas, input: Node): void {
  for (const { id, from, relation } of edgesOf(canvas, input.id)) {
    const isUnpinned = relation === "dependency" && from === input.id && !canvas.readings.has(id);
    if (isUnpinned) canvas.readings.set(id, digestOf(input));
  }
}

/** Work done by hand records no `readAt`: it has read its input as of its own last revision, or of the link. */
export function readInput(canvas: Canvas, edge: Edge): void {
  const [input, output] = [canvas.nodes.get(edge.from), canvas.nodes.get(edge.to)];
  if (!input || !output) return;
  const readAt = output.readAt ?? Math.max(output.revisedAt, edge.seq);
  if (edge.relation === "dependency" && input.revisedAt > readAt) canvas.readings.set(edge.id, EARLIER_CONTENT);
  else if (canvas.readings.has(edge.id)) canvas.readings.delete(edge.id);
}

export function readInputs(canvas: Canvas, output: string): void {
  for (const edge of edgesOf(canvas, output)) if (edge.to === output) readInput(canvas, edge);
}
