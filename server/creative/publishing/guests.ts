import { randomUUID } from "node:crypto";
import { sha256 } from "../../../events/chain.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { withoutRemovedQuote } from "../../../projections/canvas/leftovers.ts";
import {
  commentsThrough,
  GUEST_PREFIX,
  publicationStatus,
  verdictsOn,
} from "../../../projections/canvas/publications.ts";
import { threadIdOf, threadsOf } from "../../../projections/canvas/threads.ts";
import type { Comment } from "../../../schema/comment.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Publication } from "../../../schema/publication.ts";
import type { GuestComment, GuestReview } from "../../../schema/publication-api.ts";
import { conflict, forbidden, invalid, notFound, type Refusal, Refused, tooLarge } from "../../../schema/refusal.ts";
import type { Room } from "../../core/bridge/room.ts";
import type { PublishedContents } from "./work.ts";

export const CLOSED_TO_COMMENTS = forbidden("This link takes no comments.");

const VERDICT_TEXTS = { approved: "Approved this version.", changes: "Asked for changes." };

/** The threads that guests began through this link. */
const threadsThrough = (canvas: Canvas, { id }: Publication): [Comment, ...Comment[]][] =>
  [...threadsOf(canvas.comments.values()).values()].filter((thread) =>
    thread.some(({ guest }) => guest?.publication === id),
  );

/** An agent's replies are left out. A guest could ask it for anything in the project, and nobody approves a reply. */
export function reviewOf(canvas: Canvas, publication: Publication): GuestReview {
  const threads = threadsThrough(canvas, publication).map((thread) => {
    const [first] = thread;
    const isEarlier = first.pin?.version !== publication.version;
    const { version, ...pin } = (isEarlier ? withoutRemovedQuote(canvas, first) : first).pin ?? {};
    const comments = thread
      .filter(({ actor }) => canvas.members.get(actor)?.kind !== "agent")
      .map(({ id, guest, text, at }) => ({ id, guest: guest?.name, verdict: guest?.verdict, text, at }));
    return { id: threadIdOf(first), resolved: first.resolved, version, pin, comments };
  });
  return { version: publication.version, threads, verdicts: verdictsOn(canvas, publication) };
}

/** The limits count what is in the log, so they hold across restarts and servers. */
function checkLimits(canvas: Canvas, publication: Publication, actor: string): Refusal | undefined {
  const all = commentsThrough(canvas, publication);
  if (all.length >= LIMITS.commentsPerLink)
    return tooLarge(`A link takes at most ${LIMITS.commentsPerLink} comments. Ask its sender for a new one.`);
  const recent = all.filter(({ at }) => Date.parse(at) > Date.now() - 60_000);
  const own = recent.filter((comment) => comment.actor === actor);
  if (recent.length >= LIMITS.commentsPerLinkPerMinute || own.length >= LIMITS.commentsPerGuestPerMinute)
    return { code: "rate_limited", detail: "Comments are coming too quickly. Wait a minute, then send this again." };
}

function checkLink(canvas: Canvas, id: string, version: number): Refusal | undefined {
  const publication = canvas.publications.get(id);
  if (!publication || canvas.project.deleted || publicationStatus(canvas, publication, Date.now()) !== "live")
    return notFound("This link no longer works.");
  if (!publication.comments) return CLOSED_TO_COMMENTS;
  if (publication.version !== version) return conflict("There is a newer version. Look at it, then send this again.");
}

/** Commits a guest's comment: on the slide or the page that it is pinned to, or else on the published node. */
export async function addGuestComment(
  room: Room,
  publication: Publication,
  parts: PublishedContents["parts"],
  { name, version, text, thread, pin, verdict }: GuestComment,
): Promise<void> {
  // Guests have no accounts, so one name on one link is one guest.
  const actor = GUEST_PREFIX + sha256(`${publication.id} ${name.toLowerCase()}`).slice(0, 16);
  const receipt = await room.submit({
    actor,
    id: randomUUID(),
    cost: 1,
    guest: { actor, name, kind: "human", role: "commenter" },
    draft(canvas) {
      const refusal = checkLink(canvas, publication.id, version) ?? checkLimits(canvas, publication, actor);
      if (refusal) return refusal;
      if ((pin?.part ?? 1) > parts.length) return invalid(`pin.part: there are only ${parts.length}.`);
      const [first] = threadsThrough(canvas, publication).find(([each]) => threadIdOf(each) === thread) ?? [];
      if (thread !== undefined && !(first && canvas.nodes.has(first.node)))
        return notFound("That thread is closed: it was deleted, or what it is about was.");
      const part = canvas.nodes.get(parts[(pin?.part ?? 0) - 1]?.node ?? "");
      const data = {
        id: randomUUID(),
        node: first?.node ?? part?.id ?? publication.node,
        text: text || (verdict ? VERDICT_TEXTS[verdict] : ""),
        ...(first ? { thread } : { pin: { ...pin, version } }),
        guest: { publication: publication.id, name, ...(verdict && { verdict }) },
      };
      // A reply in a resolved thread would otherwise go unseen.
      const reopening = first?.resolved ? [{ id: first.id, resolved: false }] : [];
      return {
        events: [
          { type: "comment.added", data },
          ...reopening.map((data) => ({ type: "comment.resolved", data }) as const),
        ],
      };
    },
  });
  if (!receipt.accepted) throw new Refused(receipt);
}
