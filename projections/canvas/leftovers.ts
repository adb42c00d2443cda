import type { Comment } from "../../schema/comment.ts";
import type { Node } from "../../schema/node.ts";
import type { Canvas } from "./canvas.ts";
import { membersOf } from "./parts.ts";

/** A warning and a comment's pin quote text, and outlast it. Whoever may not read the history gets neither quotation. */

/** The warnings quote what the node was made from, above all the parts that it left out. No card shows them. */
export function withoutWarnings(node: Node): Node {
  if (node.params?.warnings === undefined) return node;
  const { warnings, ...params } = node.params;
  return { ...node, params };
}

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, "").toLowerCase();
/** Tags, and the addresses of Markdown links. */
const MARKUP = /<[^<>]*>|\]\([^()[\]]*\)/g;

/** Takes the spot from a comment's pin once its page no longer says what the spot quotes. */
export function withoutRemovedQuote(canvas: Canvas, comment: Comment): Comment {
  if (!comment.pin?.spot) return comment;
  const { spot, ...pin } = comment.pin;
  const parts = [canvas.nodes.get(comment.node), ...membersOf(canvas, comment.node).map(({ node }) => node)];
  const said = parts.map((part) => `${part?.title ?? ""} ${part?.text.replace(MARKUP, "") ?? ""}`).join();
  return lettersOf(said).includes(lettersOf(spot.quote)) ? comment : { ...comment, pin };
}
