import type { ErasureTarget } from "../../schema/erasure.ts";
import type { Payload } from "../../schema/events.ts";
import type { Canvas } from "./canvas.ts";
import { removeNode } from "./fold-nodes.ts";

export const isErased = ({ project }: Canvas, { node, comment }: ErasureTarget): boolean =>
  project.erased?.some((erased) => (erased.node === undefined ? erased.comment === comment : erased.node === node)) ??
  false;

/** The node or the comment whose content an event holds or changes. A comment's event names its node too, if it can. */
export function subjectOf({ type, data }: Payload): ErasureTarget {
  if (!("id" in data)) return {};
  if (type === "comment.added" || type === "comment.restored") return { comment: data.id, node: data.node };
  if (/^comment\./.test(type)) return { comment: data.id };
  return /^(node|text)\./.test(type) ? { node: data.id } : {};
}

/** Takes a comment, or a node with its links and comments, off the canvas for good. */
export function removeErased(canvas: Canvas, { node, comment }: ErasureTarget): void {
  if (node !== undefined) removeNode(canvas, node);
  for (const { id, node: on } of [...canvas.comments.values()])
    if (id === comment || on === node) canvas.comments.delete(id);
  const target = node === undefined ? { comment } : { node };
  canvas.project = { ...canvas.project, erased: [...(canvas.project.erased ?? []), target] };
}
