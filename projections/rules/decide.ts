import type { Draft, Event, Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import { invalid, isRefusal, type Refusal } from "../../schema/refusal.ts";
import { versionOf } from "../../schema/versions.ts";
import { type Canvas, type CanvasOverlay, overlayOn } from "../canvas/canvas.ts";
import { apply, fold } from "../canvas/fold.ts";
import { checkGrant } from "./grants.ts";
import { checkBasedOn, checkRules } from "./rules.ts";
import { displacedBy } from "./selection.ts";

/** A member's proposal, or one that the server drafted on their behalf. */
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

/** A further check of each draft, after the grant and the rules. It may refuse the draft or add to its data. */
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

/**
 * Applies the events one by one, as far as the first that is refused. Where an event would leave two versions selected,
 * the older selection is cleared by an event before it, so that clients of any release fold to the same choice.
 */
function applyChecked(
  canvas: Canvas,
  proposal: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): Event[] | Refusal {
  const events: Event[] = [];
  const append = (event: Event): void => {
    event.seq = canvas.seq + 1;
    apply(canvas, event);
    events.push(event);
  };
  for (const event of toEvents(proposal, canvas.seq, author.actor, at)) {
    const admitted = check(canvas, event, author, proposal.basedOn) ?? admit?.(canvas, event, author.actor) ?? event;
    if (isRefusal(admitted)) return admitted;
    event.data = admitted.data;
    for (const { id } of displacedBy(canvas, event)) {
      const [type, data] = ["node.chosen", { id, choice: null }] as const;
      append({ seq: 0, type, data, v: versionOf(type), actor: author.actor, at, proposal: proposal.id });
    }
    append(event);
  }
  return events;
}

/** Accepts a proposal whole or refuses it whole. The bridge and the SDK both ask this, so they rarely disagree. */
export function decide(
  canvas: Canvas,
  proposal: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): ProposalDecision | Refusal {
  const overlay = overlayOn(canvas);
  const events = applyChecked(overlay, proposal, author, at, admit);
  return isRefusal(events) ? events : { events, overlay };
}

/** Decides, and changes `canvas` if the proposal is accepted. One event needs no overlay: it is refused before it is applied. */
export function decideAndApply(
  canvas: Canvas,
  proposal: ProposalInput,
  author: Member,
  at: string,
  admit?: Admit,
): Event[] | Refusal {
  const overlay = proposal.events.length > 1 ? overlayOn(canvas) : undefined;
  const events = applyChecked(overlay ?? canvas, proposal, author, at, admit);
  if (!isRefusal(events)) overlay?.merge();
  return events;
}

/** Applies, in order, the drafts that the rules allow, and returns those. */
export function applyAllowed(canvas: Canvas, drafts: Draft[], actor: string): Draft[] {
  return drafts.filter((draft) => {
    if (checkRules(canvas, draft)) return false;
    fold(toEvents({ id: "preview", events: [draft] }, canvas.seq, actor, ""), canvas);
    return true;
  });
}
