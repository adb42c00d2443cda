import * as z from "zod";
import { Id, Seq, Sha256 } from "./values.ts";

/** What stands in the history where erased words were. */
export const ERASED = "[erased]";

const Target = z.strictObject({ node: Id.optional(), comment: Id.optional() });

export const ErasureTarget = Target.refine(
  ({ node, comment }) => (node === undefined) !== (comment === undefined),
  'Give either "node" or "comment", with its id.',
);
export type ErasureTarget = z.infer<typeof ErasureTarget>;

export const ContentErased = Target.extend({
  events: z.array(z.tuple([Seq, Seq])).describe("The first and last seq of each stretch of events that was rewritten"),
  runs: z.array(Id).describe("The runs whose steps or prompts were rewritten"),
  seal: Sha256.describe("A digest of every rewritten event so far, which puts them under the hash chain again"),
});

export const Erasure = z.object({
  head: Seq,
  events: z.int().describe("How many events were rewritten"),
  files: z.array(Sha256).describe("The files that were erased with it"),
  stopped: z.array(Id).describe("The runs that were under way, and may have read it"),
  quotedIn: z
    .array(Target)
    .describe("Other nodes and comments, deleted ones too, that share its words or files. They stay"),
  forks: z
    .array(
      z.object({
        id: Id,
        name: z.string().optional().describe("If the caller is a member"),
        owners: z.array(z.string()),
      }),
    )
    .describe("The forks, copies and originals on this server that still hold it"),
});
export type Erasure = z.infer<typeof Erasure>;
