import * as z from "zod";
import { Id, Name, Seq } from "./values.ts";

const Expiry = z.iso.datetime({ offset: true });

export const PublicationCreated = z.strictObject({
  id: Id,
  node: Id,
  version: Seq.describe("The seq at which the node and its parts are pinned"),
  title: Name,
  comments: z.boolean().describe("Whether guests may comment, approve and ask for changes"),
  downloads: z.boolean(),
  expiresAt: Expiry.nullable(),
});
export const PublicationUpdated = PublicationCreated.partial().required({ id: true });

/** The link's secret is in none of these events. It is stored beside the log, as tokens are. */
export const PUBLISHING_EVENTS = {
  "publication.created": PublicationCreated,
  "publication.updated": PublicationUpdated,
  "publication.revoked": z.strictObject({ id: Id }),
};

export const Publication = z.object({
  ...PublicationCreated.shape,
  actor: Id,
  at: z.string(),
  revoked: z.literal(true).optional(),
});
export type Publication = Readonly<z.infer<typeof Publication>>;
