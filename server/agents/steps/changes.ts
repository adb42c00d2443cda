import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { memberOf } from "../../../projections/canvas/members.ts";
import { listens } from "../../../projections/canvas/runs.ts";
import { checkGrant } from "../../../projections/rules/grants.ts";
import { checkBasedOn, contentTarget } from "../../../projections/rules/rules.ts";
import { lastSeen, type StepRecord } from "../../../projections/trajectories/journal.ts";
import type { Payload } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { conflict, Refused, tooLarge } from "../../../schema/refusal.ts";
import { OUTSIDE } from "../../../schema/run.ts";
import type { Changes } from "../plugins/tool.ts";
import type { RunSession } from "../session/run-session.ts";

/** A change to a node whose present content the agent has not been shown. */
export class StaleRead extends Refused {
  readonly node: string;

  constructor(node: string) {
    super(
      conflict(`Node "${node}" holds changes that you had not seen, so nothing was changed. Read all of it again.`),
    );
    this.node = node;
  }
}

/**
 * The seq up to which the run knows the node. A model has seen only what it was shown, which is finer than the bridge's
 * `basedOn`: it is told of most nodes in one line. A script is given the whole canvas as it was at its start.
 */
function knownUntil({ journal, run }: RunSession, step: StepRecord, { type }: Payload, node: string): number {
  if (type !== "node.updated" && type !== "node.deleted") {
    // The built-in agent is told of every change before each turn. An outside one knows what it last asked for.
    return run.driver === OUTSIDE ? Math.min(step.basedOn, Math.max(run.seq, journal.lastShown)) : step.basedOn;
  }
  const floor = listens(run) ? 0 : run.seq;
  return Math.max(floor, lastSeen(journal, node, step.basedOn));
}

/**
 * For a run that works under a person's own name, the seq of the node's latest change that the run did not make. The
 * bridge cannot tell that person's edits from the run's, since they have one author.
 */
function changedByHand({ run, journal, canvas: committed }: RunSession, canvas: Canvas, id: string): number {
  const node = canvas.nodes.get(id);
  if (!node || memberOf(canvas, run.actor)?.kind !== "human") return 0;
  // The journal has not yet seen what shares this commit.
  if (node.changed.seq > committed.seq) return node.changed.seq;
  const beforeRun = node.provenance.seq < run.seq ? Math.min(node.changed.seq, run.seq) : 0;
  const isOwn = journal.steps.some(({ wrote, ended }) => (ended?.wrote ?? wrote).includes(id));
  return journal.outsideChanges.get(id) ?? (beforeRun || (isOwn ? 0 : node.provenance.seq));
}

export function assertSeen(session: RunSession, canvas: Canvas, step: StepRecord, payload: Payload): void {
  const target = contentTarget(payload);
  if (target === undefined) return;
  // A step may finish the node that it began, or a rename made meanwhile would cost a result that is paid for.
  if (step.wrote.includes(target) && canvas.nodes.get(target)?.status === "running") return;
  const known = knownUntil(session, step, payload, target);
  if (checkBasedOn(canvas, payload, session.run.actor, known) || changedByHand(session, canvas, target) > known)
    throw new StaleRead(target);
}

/** A tool's changes with their provenance, and the nodes that they write. Throws if they overwrite unseen work. */
export function draftChanges(
  session: RunSession,
  canvas: Canvas,
  step: StepRecord,
  changes: Changes,
): { events: Payload[]; wrote: string[] } {
  const member = memberOf(canvas, session.run.actor);
  const wrote = new Set<string>();
  const events = changes(canvas).map((payload): Payload => {
    const { type, data } = payload;
    // If the grant forbids the change, the bridge's refusal is more useful than advice to read the node again.
    if (member && !checkGrant(canvas, member, payload)) assertSeen(session, canvas, step, payload);
    if (type === "node.created" || type === "node.updated") wrote.add(data.id);
    if (type !== "node.created") return payload;
    return { type, data: { ...data, making: { ...data.making, run: session.id, step: step.step, tool: step.tool } } };
  });
  if (events.length > LIMITS.proposalEvents) {
    throw new Refused(tooLarge(`A step makes at most ${LIMITS.proposalEvents} changes at once. Split it.`));
  }
  return { events, wrote: [...wrote] };
}
