import type { Comment } from "../../schema/comment.ts";
import type { Node } from "../../schema/node.ts";
import { digestOf } from "./readings.ts";

/** The id that replies to a comment's thread name. It stays the same after the first comment is deleted. */
export const threadIdOf = ({ id, thread }: Comment): string => thread ?? id;

/** Groups comments by thread, in the order given. The first that remains of a thread leads it, and says if it is resolved. */
export function threadsOf(comments: Iterable<Comment>): Map<string, [Comment, ...Comment[]]> {
  const threads = new Map<string, [Comment, ...Comment[]]>();
  for (const comment of comments) {
    const thread = threads.get(threadIdOf(comment));
    if (thread) thread.push(comment);
    else threads.set(threadIdOf(comment), [comment]);
  }
  return threads;
}

/** Whether the node says something other than what the comment's author saw. */
export const isOutdated = ({ pin = {} }: Comment, node: Node): boolean =>
  pin.version !== undefined && node.revisedAt > pin.version && pin.digest !== digestOf(node);
