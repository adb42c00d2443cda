import { fromBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { type Canvas, type CanvasOverlay, emptyCanvas, overlayOn } from "../../projections/canvas/canvas.ts";
import { apply } from "../../projections/canvas/fold.ts";
import { memberOf } from "../../projections/canvas/members.ts";
import { type Diff, diffOverlay } from "../../projections/history/diff.ts";
import { decide } from "../../projections/rules/decide.ts";
import type { LoggedEvent, Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import { isFinal, type Proposal, type Receipt } from "../../schema/proposal.ts";
import { invalid, isRefusal, type Refusal } from "../../schema/refusal.ts";
import { upcast } from "../../schema/versions.ts";

export interface Settled {
  proposal: Proposal;
  receipt: Receipt;
}

/** Folding an update that cannot be decoded would throw. The bridge refuses it, and checks the rest. */
function admitReadable(_canvas: Canvas, payload: Payload): Payload | Refusal {
  try {
    if (payload.type === "text.edited") Y.decodeUpdate(fromBase64(payload.data.update));
    return payload;
  } catch {
    return invalid("`update` is not a Yjs update.");
  }
}

/**
 * What a client knows of a project. It does no I/O.
 *
 *     add --> pending --- its last event is folded, or `confirmed` reaches its receipt's seq ---> settled, accepted
 *                |  \---- a final refusal ------------------------------------------------------> settled, refused
 *                `------- a temporary refusal, or a lost token: it stays
 *
 * - `confirmed` is always the fold of the log up to the end of a proposal.
 * - `view` is `confirmed` plus each pending proposal that the bridge's rules would accept now, in order.
 * - Only the server refuses. A proposal that no longer fits is hidden, but stays pending until it has a receipt.
 */
export class Replica {
  member: Member;
  #confirmed = emptyCanvas();
  #hash = "";
  #view?: Canvas;
  /** The start of a proposal whose last event has not arrived. */
  #partial: LoggedEvent[] = [];
  #settled: Settled[] = [];
  readonly #pending = new Map<string, Proposal>();
  readonly #acceptedAt = new Map<string, number>();

  constructor(member: Member) {
    this.member = member;
  }

  get confirmed(): Canvas {
    return this.#confirmed;
  }

  /** The chain hash at `confirmed.seq`. */
  get hash(): string {
    return this.#hash;
  }

  get pending(): ReadonlyMap<string, Proposal> {
    return this.#pending;
  }

  get view(): Canvas {
    if (this.#pending.size === 0) return this.#confirmed;
    if (!this.#view) {
      this.#view = overlayOn(this.#confirmed);
      for (const proposal of this.#pending.values()) this.#show(this.#view, proposal)?.merge();
    }
    return this.#view;
  }

  #show(view: Canvas, proposal: Proposal): CanvasOverlay | undefined {
    const decision = decide(view, proposal, this.member, new Date().toISOString(), admitReadable);
    if (isRefusal(decision)) return undefined;
    // The view keeps the confirmed seq, so that it is always safe to send as `basedOn`.
    decision.overlay.seq = view.seq;
    return decision.overlay;
  }

  /** With `compares`, returns what the proposal changes in the view, if it fits. That costs the length of its texts. */
  add(proposal: Proposal, compares = false): Diff | undefined {
    if (this.#pending.has(proposal.id)) return undefined;
    const view = this.#pending.size > 0 ? this.view : overlayOn(this.#confirmed);
    const overlay = this.#show(view, proposal);
    const change = overlay && compares ? diffOverlay(view, overlay) : undefined;
    overlay?.merge();
    this.#pending.set(proposal.id, proposal);
    this.#view = view;
    return change;
  }

  /** Folds the whole proposals among `events`. If `stuck`, there was a gap or an event from a newer version. */
  receive(events: LoggedEvent[]): { folded: LoggedEvent[]; stuck: boolean } {
    const folded: LoggedEvent[] = [];
    let stuck = false;
    for (const received of events) {
      const expected = this.#confirmed.seq + this.#partial.length + 1;
      if (received.seq < expected) continue;
      const event = received.seq === expected ? upcast(received) : undefined;
      stuck = !event;
      if (!event) break;
      this.#partial.push(event);
      if (!event.last) continue;
      for (const whole of this.#partial.splice(0)) {
        apply(this.#confirmed, whole);
        folded.push(whole);
      }
      this.#hash = event.hash;
      if (event.actor === this.member.actor) this.#settle({ id: event.proposal, accepted: true, seq: event.seq });
    }
    this.#moved();
    return { folded, stuck };
  }

  acknowledge(receipt: Receipt): void {
    if (!isFinal(receipt)) return;
    if (!receipt.accepted || receipt.seq <= this.#confirmed.seq) this.#settle(receipt);
    else if (this.#pending.has(receipt.id)) this.#acceptedAt.set(receipt.id, receipt.seq);
  }

  /** A new connection starts from the end of a proposal, and asks again about everything pending. */
  resume(member: Member, snapshot?: { canvas: Canvas; hash: string }): void {
    // The snapshot may be newer than `member`, and no later event would put that right.
    this.member = (snapshot && memberOf(snapshot.canvas, member.actor)) ?? member;
    this.#confirmed = snapshot?.canvas ?? this.#confirmed;
    this.#hash = snapshot?.hash ?? this.#hash;
    this.#partial = [];
    this.#acceptedAt.clear();
    this.#view = undefined;
  }

  /** The proposals that have been settled since the last call. */
  takeSettled(): Settled[] {
    return this.#settled.splice(0);
  }

  #moved(): void {
    this.#view = undefined;
    this.member = memberOf(this.#confirmed, this.member.actor) ?? this.member;
    for (const [id, seq] of this.#acceptedAt) if (seq <= this.#confirmed.seq) this.#settle({ id, accepted: true, seq });
  }

  #settle(receipt: Receipt): void {
    const proposal = this.#pending.get(receipt.id);
    if (!proposal) return;
    this.#pending.delete(receipt.id);
    this.#acceptedAt.delete(receipt.id);
    this.#view = undefined;
    this.#settled.push({ proposal, receipt });
  }
}
