import type { Event, Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import { invalid, isRefusal, type Refusal } from "../../schema/refusal.ts";
import { versionOf } from "../../schema/versions.ts";
import { type Canvas, type CanvasOverlay, overlayOn } from "../canvas/canvas.ts";
import { apply } from "../canvas/fold.ts";
import { checkGrant } from "./grants.ts";
import { checkBasedOn, checkRules } from "./rules.ts";

/** A proposal, or the like of one that the server drafted for a member. */
export interface ProposalInput {
  id: string;
  events: readonly Payload[];
  basedOn?: number;
  intent?: string;
}

export interface ProposalDecision {
  events: Event[];
  /** The canvas with the events applied. Nothing has changed until it is merged. */
  overlay: CanvasOverlay;
}

/** The bridge's own last look at each draft, which may refuse it or add to it. */
type Admit = (canvas: Canvas, payload: Payload, actor: string) => Payload | Refusal;

/** Gives payloads the envelopes that they get as the events after `head`. */
export function toEvents(
  { id, events, basedOn, intent }: ProposalInput,
  head: number,
  actor: string,
  at: string,
): Event[] {
  // Written out field by field, since spreading costs more than all the rules of a move.
  const enveloped = events.map(
    ({ type, data }, index) =>
      ({ seq: head + index + 1, type, data, v: versionOf(type), actor, at, proposal: id }) as Event,
  );
  const closing = enveloped.at(-1);
  if (closing) closing.last = true;
  if (closing && basedOn !== undefined) closing.basedOn = basedOn;
  if (closing && intent) closing.intent = intent;
  return enveloped;
}

function check(canvas: Canvas, payload: Payload, author: Member, basedOn?: number): Refusal | undefined {
  const refusal = checkGrant(canvas, author, payload) ?? checkRules(canvas, payload);
  if (refusal) return refusal;
  if (basedOn !== undefined) return checkBasedOn(canvas, payload, author.actor, basedOn);
  if (author.kind === "agent" && (payload.type === "node.updated" || payload.type === "node.deleted")) {
    return invalid("An agent must send basedOn, the seq of the canvas that it saw, to update or delete a node.");
  }
}

/** Applies the events one by one, as far as the first that is refused. */
function applyChecked(
  canvas: Canvas,
  motion: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): Event[] | Refusal {
  const events = toEvents(motion, canvas.seq, author.actor, at);
  for (const event of events) {
    const admitted = check(canvas, event, author, motion.basedOn) ?? admit?.(canvas, event, author.actor) ?? event;
    if (isRefusal(admitted)) return admitted;
    event.data = admitted.data;
    apply(canvas, event);
  }
  return events;
}

/** Accepts a motion whole or refuses it whole. The bridge and the SDK both ask this, so they rarely disagree. */
export function decide(
  canvas: Canvas,
  motion: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): ProposalDecision | Refusal {
  const overlay = overlayOn(canvas);
  const events = applyChecked(overlay, motion, author, at, admit);
  return isRefusal(events) ? events : { events, overlay };
}

/** Decides, and changes `canvas` if the motion is accepted. One event needs no trial: it is refused before it is applied. */
export function decideAndApply(
  canvas: Canvas,
  motion: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): Event[] | Refusal {
  const overlay = motion.events.length > 1 ? overlayOn(canvas) : undefined;
  const events = applyChecked(overlay ?? canvas, motion, author, at, admit);
  if (!isRefusal(events)) overlay?.merge();
  return events;
}
