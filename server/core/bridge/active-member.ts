import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { chainOf } from "../../../projections/canvas/members.ts";
import { hasExpired } from "../../../projections/rules/grants.ts";
import type { Member } from "../../../schema/member.ts";
import { notFound, type Refusal, unauthenticated } from "../../../schema/refusal.ts";

/** The member that `actor` is at this moment, or why they no longer are one. */
export function activeMember(canvas: Canvas, actor: string, now: number): Member | Refusal {
  if (canvas.project.deleted) return notFound("This project has been deleted.");
  const chain = chainOf(canvas, actor);
  const [member] = chain;
  if (!member) return unauthenticated("Your access to this project has been revoked.");
  const expired = chain.find((link) => hasExpired(link, now));
  if (expired) return unauthenticated(`Your access expired at ${expired.grant?.expiresAt}. An owner can extend it.`);
  return member;
}
