import * as z from "zod";
import { GuestVerdict, Pin } from "./comment.ts";
import { LIMITS } from "./limits.ts";
import { Publication, PublicationCreated } from "./publication.ts";
import { boundedText, Id, Seq } from "./values.ts";
import { Warning } from "./warning.ts";

/** Without `version` it is the present one. Comments and downloads are off, and it does not expire. */
export const PublicationRequest = PublicationCreated.omit({ id: true }).partial().required({ node: true });
export type PublicationRequest = z.infer<typeof PublicationRequest>;

export const PublicationChange = PublicationRequest.partial().extend({
  version: Seq.or(z.literal("latest"))
    .optional()
    .describe('"latest" also follows the selection of another version of the node'),
});
export type PublicationChange = z.infer<typeof PublicationChange>;

const Ruling = z.object({ guest: z.string(), verdict: GuestVerdict });
export type GuestRuling = z.infer<typeof Ruling>;

export const PublicationListing = Publication.extend({
  status: z.enum(["live", "expired", "withdrawn", "revoked"]).describe("It is withdrawn while its node is deleted"),
  isOutdated: z.boolean().describe("Whether the work has changed since the pinned version"),
  verdicts: z.array(Ruling).describe("Each guest's last verdict on the pinned version"),
  url: z.string().optional().describe("Only for those who may publish, and not once it is revoked"),
  warnings: z.array(Warning).optional().describe("After pinning a version: what the page does not show"),
});
export type PublicationListing = z.infer<typeof PublicationListing>;

export const GuestPin = Pin.omit({ version: true });
export type GuestPin = z.infer<typeof GuestPin>;

/** A new thread, a reply in `thread`, or a `verdict`. Only a verdict needs no text. */
export const GuestComment = z
  .strictObject({
    name: boundedText(60)
      .trim()
      .regex(/[\p{L}\p{N}]/u, "must hold a letter or a digit")
      .regex(/^[^\p{Cc}\p{Zl}\p{Zp}\p{Bidi_Control}]*$/u, "must not hold control characters"),
    version: Seq.describe("The version that the guest is looking at"),
    text: boundedText(LIMITS.guestCommentLength).trim().default(""),
    thread: Id.optional(),
    pin: GuestPin.optional(),
    verdict: GuestVerdict.optional(),
  })
  .refine(({ text, verdict }) => text || verdict, { path: ["text"], error: "must not be blank" })
  .refine(({ thread, pin, verdict }) => [thread, pin, verdict].filter(Boolean).length <= 1, {
    error: "Give at most one of thread, pin and verdict",
  });
export type GuestComment = z.infer<typeof GuestComment>;

/** All that a publication's page is told. Each `file` is a path below the link. */
export interface PublishedView {
  title: string;
  kind: "deck" | "site" | "film" | "picture";
  version: number;
  /** The slides, the pages, or the one film or picture. */
  parts: { file: string; title: string }[];
  downloads: { file: string; title: string }[];
  comments: boolean;
  /** The name that this browser last gave on this link. */
  guest?: string;
}

export interface GuestThread {
  id: string;
  resolved: boolean;
  /** The version that it began on. */
  version?: number;
  pin: GuestPin;
  /** A member's reply has no `guest`, and no name. */
  comments: { id: string; guest?: string; verdict?: GuestVerdict; text: string; at: string }[];
}

/** What guests see of a review. */
export interface GuestReview {
  version: number;
  threads: GuestThread[];
  verdicts: GuestRuling[];
}
