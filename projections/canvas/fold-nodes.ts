import type { Edge } from "../../schema/edge.ts";
import type { DataOf, Envelope } from "../../schema/events.ts";
import { DEFAULT_SIZE, type Node } from "../../schema/node.ts";
import { isSame } from "../values/equality.ts";
import type { Canvas } from "./canvas.ts";
import { pinReadings, READ_BY_CONSUMERS, readInputs } from "./readings.ts";
import { SharedText } from "./shared-text.ts";

/** Content is everything but position, size and comments. */
export const changesContent = (data: DataOf<"node.updated">): boolean =>
  Object.keys(data).some((field) => field !== "id" && field !== "width" && field !== "height");

export const textOf = (canvas: Canvas, node: Node): SharedText =>
  canvas.texts.get(node.id) ?? SharedText.seed(node.provenance.proposal, node.text);

/** A copy of `record` with `fields` set, where `null` removes the field. */
export function patched<Value extends object>(
  record: Value,
  fields: { [Key in keyof Value]?: Value[Key] | null },
): Value {
  const copy = { ...record, ...fields };
  if (!Object.values(copy).includes(null)) return copy as Value;
  return Object.fromEntries(Object.entries(copy).filter(([, value]) => value !== null)) as Value;
}

export function changedBy({ changed }: Node, { seq, actor }: Envelope): Node["changed"] {
  return { seq, actor, rivalSeq: actor === changed.actor ? changed.rivalSeq : changed.seq };
}

/** The fields that every node has come first and in one order, so that nodes share a shape and are quick to copy. */
export function createNode(canvas: Canvas, data: DataOf<"node.created">, envelope: Envelope): void {
  const { seq, actor, at, proposal } = envelope;
  // A client may be folding a kind that only a newer server knows.
  const size = DEFAULT_SIZE[data.kind] ?? DEFAULT_SIZE.text;
  const {
    id,
    kind,
    x,
    y,
    width = size.width,
    height = size.height,
    title = "",
    text = "",
    status = "ready",
    making,
    ...extras
  } = data;
  const provenance = { actor, seq, at, proposal, ...making };
  const changed = { seq, actor, rivalSeq: 0 };
  const node = { id, kind, x, y, width, height, title, text, status, provenance, revisedAt: seq, changed };
  canvas.nodes.set(id, Object.assign(node, extras));
}

export function updateNode(canvas: Canvas, node: Node, data: DataOf<"node.updated">, envelope: Envelope): void {
  const { update, ...fields } = data;
  if (update) canvas.texts.set(node.id, textOf(canvas, node).edit(update, envelope.actor));
  // A pending replacement has no update yet. The seed must not be taken from its text, or typing would build on that.
  else if ((fields.text ?? node.text) !== node.text) canvas.texts.set(node.id, textOf(canvas, node));
  const revised = READ_BY_CONSUMERS.some(
    (field) => field in fields && !isSame(fields[field] ?? undefined, node[field]),
  );
  const revisedAt = revised ? envelope.seq : node.revisedAt;
  const changed = changesContent(data) ? changedBy(node, envelope) : node.changed;
  const updated = patched(node, { ...fields, revisedAt, changed });
  if (revised) pinReadings(canvas, node);
  canvas.nodes.set(node.id, updated);
  if (updated.readAt !== node.readAt || (revised && updated.readAt === undefined)) readInputs(canvas, node.id);
}

/** A keystroke must not cost the length of the text, so the node's `text` is spelled out only when it is read. */
export function editText(canvas: Canvas, node: Node, update: string, envelope: Envelope): void {
  pinReadings(canvas, node);
  const text = textOf(canvas, node).edit(update, envelope.actor);
  canvas.texts.set(node.id, text);
  const properties = {
    ...Object.getOwnPropertyDescriptors(node),
    text: { enumerable: true, get: () => text.toString() },
    revisedAt: { enumerable: true, value: envelope.seq },
    changed: { enumerable: true, value: changedBy(node, envelope) },
  };
  canvas.nodes.set(node.id, Object.create(Object.prototype, properties));
  if (node.readAt === undefined) readInputs(canvas, node.id);
}

export function restoreNode(canvas: Canvas, { shared, ...node }: DataOf<"node.restored">, envelope: Envelope): void {
  canvas.nodes.set(node.id, { ...node, changed: changedBy(node, envelope) });
  if (shared) canvas.texts.set(node.id, SharedText.from(shared));
}

export function removeNode(canvas: Canvas, id: string): void {
  const links = canvas.links.get(id) ?? [];
  canvas.links.delete(id);
  for (const edge of links) removeEdge(canvas, edge);
  canvas.texts.delete(id);
  canvas.nodes.delete(id);
}

export function addEdge(canvas: Canvas, edge: Edge): void {
  canvas.edges.set(edge.id, edge);
  for (const end of new Set([edge.from, edge.to])) canvas.links.set(end, (canvas.links.get(end) ?? []).concat(edge.id));
}

/** Inputs without an `order` go by the order of their edges, so a restored edge returns to its old place. */
export function restoreEdge(canvas: Canvas, edge: Edge): void {
  canvas.edges.set(edge.id, edge);
  for (const end of new Set([edge.from, edge.to])) {
    const links = canvas.links.get(end) ?? [];
    const place = links.findLastIndex((id) => (canvas.edges.get(id)?.seq ?? 0) <= edge.seq) + 1;
    canvas.links.set(end, links.toSpliced(place, 0, edge.id));
  }
}

export function removeEdge(canvas: Canvas, id: string): void {
  const edge = canvas.edges.get(id);
  if (!edge) return;
  canvas.edges.delete(id);
  if (canvas.readings.has(id)) canvas.readings.delete(id);
  for (const end of [edge.from, edge.to]) {
    const rest = canvas.links.get(end)?.filter((link) => link !== id);
    if (rest?.length) canvas.links.set(end, rest);
    else canvas.links.delete(end);
  }
}
