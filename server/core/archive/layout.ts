import * as z from "zod";
import { Envelope } from "../../../schema/events.ts";
import { Id, Name, Seq, Sha256 } from "../../../schema/values.ts";

/**
 * An archive is a tar file that is not compressed, so it cannot expand. Its entries are, in this order:
 *
 *     pentimento.json    an ArchiveHeader
 *     log/SEQ.json       a Page for each stretch of the log, named after its first event
 *     files/SHA256       each file that the project holds at its head
 */
export const HEADER_FILE = "pentimento.json";
export const ARCHIVE_FORMAT = 1;

export const ArchiveHeader = z.object({
  format: z.int(),
  project: Id,
  name: Name,
  head: Seq,
  hash: Sha256,
  withheld: z.array(Sha256).optional().describe("The blobs that are left out because they hold personal memory"),
});
export type ArchiveHeader = z.infer<typeof ArchiveHeader>;

const Stored = z.strictObject({
  ...Envelope.shape,
  type: z.string(),
  data: z.string(),
  salt: z.string().regex(/^[0-9a-f]{32}$/),
  hash: Sha256,
});

export const Page = z.strictObject({
  events: z.array(Stored).min(1),
  blobs: z.array(z.strictObject({ hash: Sha256, seq: Seq, body: z.string() })),
});
