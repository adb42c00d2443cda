import * as z from "zod";
import { Id, Note, Seq } from "./values.ts";

const Fraction = z.number().min(0).max(1);

const Pin = z
  .strictObject({
    version: Seq.describe("The seq at which the author saw the node"),
    digest: Id.describe("Of the content that the author saw, which tells when the node has that content again"),
    region: z.strictObject({ x: Fraction, y: Fraction, width: Fraction, height: Fraction }),
    time: z.number().nonnegative().describe("Seconds into a video or a sound"),
  })
  .partial();
export type Pin = z.infer<typeof Pin>;

export const CommentAdded = z.strictObject({
  id: Id,
  node: Id,
  text: Note.regex(/\S/, "must not be blank"),
  thread: Id.optional().describe("For a reply, the comment that began the thread"),
  pin: Pin.optional(),
});
export const CommentResolved = z.strictObject({ id: Id, resolved: z.boolean() });

export const Comment = z.object({ ...CommentAdded.shape, resolved: z.boolean(), actor: Id, seq: Seq, at: z.string() });
export type Comment = Readonly<z.infer<typeof Comment>>;
