import type { Member } from "../../schema/member.ts";
import type { Proposal } from "../../schema/proposal.ts";
import type { Skipped } from "../../schema/restored.ts";
import type { Canvas } from "../canvas/canvas.ts";
import type { ProposalInput } from "../rules/decide.ts";
import type { ChangeSet } from "./changes.ts";
import { takeBack } from "./take-back.ts";

/** A proposal with `undoes`, as the events that take back `changes` and then its own. The server and the SDK share it. */
export function expandUndo(
  canvas: Canvas,
  proposal: Proposal,
  changes: ChangeSet,
  author: Member,
  isPreview = false,
): ProposalInput & { skipped: Skipped[] } {
  const { events, skipped } = takeBack(canvas, changes, author, { isOwn: true, isPreview });
  // The events were worked out from this very canvas, which meets the demand that an agent send `basedOn`.
  const { id, intent, basedOn = author.kind === "agent" ? canvas.seq : undefined } = proposal;
  return { id, intent, basedOn, events: [...events, ...proposal.events], skipped };
}
