import * as z from "zod";
import { Checkpoint } from "./checkpoint.ts";
import { Comment } from "./comment.ts";
import { Edge } from "./edge.ts";
import { Memory } from "./memory.ts";
import { Node } from "./node.ts";
import { Id } from "./values.ts";

const SharedTextState = z.strictObject({
  base: Id,
  state: z.base64().describe("A Yjs update that holds the whole text"),
  authors: z.record(z.string(), Id).describe("Which actor writes under which Yjs client id"),
});

/**
 * Events that put a record back with its original author and place in the log. Only the server drafts them, when it
 * takes work back. Each holds the whole record, so a client can fold it without any earlier history.
 */
export const RESTORED_EVENTS = {
  "node.restored": z.strictObject({ ...Node.shape, shared: SharedTextState.optional() }),
  "edge.restored": Edge,
  "comment.restored": Comment,
  "checkpoint.restored": Checkpoint,
  "memory.restored": Memory,
  "lock.restored": z.strictObject({ id: Id, lockedBy: Id }),
  "reading.restored": z.strictObject({
    id: Id.describe("A dependency edge"),
    digest: z.string().nullable().describe("Of the input as its consumer read it; null for the input as it is now"),
  }),
  "run.restored": z.strictObject({ id: Id.describe("A run that is no longer undone") }),
};

/** Something that an undo, a revert or a restore left as it was. */
export const Skipped = z.object({
  kind: z.enum(["node", "edge", "comment", "checkpoint", "memory", "run", "project", "proposal"]),
  id: z.string(),
  detail: z.string().describe("A sentence that names it and gives the reason"),
});
export type Skipped = z.infer<typeof Skipped>;
