import type { Payload } from "../../schema/events.ts";
import type { Member } from "../../schema/member.ts";
import type { Skipped } from "../../schema/restored.ts";
import { type Canvas, type CanvasOverlay, overlayOn } from "../canvas/canvas.ts";
import { fold } from "../canvas/fold.ts";
import { nameOf } from "../canvas/naming.ts";
import { toEvents } from "../rules/decide.ts";
import { checkGrant } from "../rules/grants.ts";
import { checkRules } from "../rules/rules.ts";
import { displacedBy } from "../rules/selection.ts";

/** A record, and how a sentence refers to it. */
export type PlanSubject = Omit<Skipped, "detail"> & { name: string };

/** The events of a take-back as they are chosen, each tried on an overlay, and what has been skipped. */
export class TakeBackPlan {
  readonly canvas: CanvasOverlay;
  readonly events: Payload[] = [];
  readonly #skipped = new Map<string, Skipped>();
  readonly #author: Member;

  constructor(canvas: Canvas, author: Member) {
    this.canvas = overlayOn(canvas);
    this.#author = author;
  }

  get skipped(): Skipped[] {
    return [...this.#skipped.values()];
  }

  skip({ kind, id, name }: PlanSubject, ...reasons: string[]): void {
    for (const reason of reasons) {
      this.#skipped.set(`${kind}\n${id}\n${reason}`, { kind, id, detail: `Skipped ${name}: ${reason}.` });
    }
  }

  /** Adds an event, or skips its subject if it no longer fits. A node outside the grant is left for the bridge to refuse. */
  add(subject: PlanSubject, payload: Payload): void {
    const forbidden = subject.kind === "node" ? undefined : checkGrant(this.canvas, this.#author, payload);
    const refusal = forbidden ?? checkRules(this.canvas, payload);
    const displaced = refusal ? [] : displacedBy(this.canvas, payload);
    if (refusal) this.skip(subject, refusal.detail.replace(/^./, (first) => first.toLowerCase()).replace(/\.$/, ""));
    else if (displaced.length > 0 && payload.type === "node.chosen") {
      this.skip(subject, "another version has been selected since");
    } else {
      for (const node of displaced) {
        const name = `the selection of “${nameOf(node)}”`;
        this.skip({ kind: "node", id: node.id, name }, "another version has been selected since");
        this.#apply({ type: "node.chosen", data: { id: node.id, choice: null } });
      }
      this.#apply(payload);
    }
  }

  #apply(payload: Payload): void {
    this.events.push(payload);
    fold(toEvents({ id: "plan", events: [payload] }, this.canvas.seq, this.#author.actor, ""), this.canvas);
  }
}
