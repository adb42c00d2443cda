import { mapPaced } from "../../../events/event-loop.ts";
import { changesBy, replay } from "../../../events/replay.ts";
import type { Store } from "../../../events/store.ts";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { memberOf } from "../../../projections/canvas/members.ts";
import { staleNodes } from "../../../projections/canvas/stale.ts";
import { invert } from "../../../projections/history/inverse.ts";
import { restore } from "../../../projections/history/restore.ts";
import type { CanvasView, Restoration, Reversion } from "../../../schema/api.ts";
import { invalid, notFound, Refused } from "../../../schema/refusal.ts";
import type { ProjectSession } from "../bridge/session.ts";

export function assertPast({ canvas }: ProjectSession, seq: number): number {
  if (seq > canvas.seq) throw new Refused(invalid(`There is no event ${seq}: the project has ${canvas.seq}.`));
  return seq;
}

/** Without `seq` it is the live canvas, which moves on: read it before the next `await`. */
export async function canvasAt(store: Store, session: ProjectSession, seq: number | undefined): Promise<Canvas> {
  return seq === undefined ? session.canvas : replay(store, session.room.id, assertPast(session, seq));
}

/** It reads the canvas before its first `await`. */
export async function canvasView(canvas: Canvas): Promise<CanvasView> {
  const stale = staleNodes(canvas);
  const { seq, project } = canvas;
  const rest = {
    edges: [...canvas.edges.values()],
    comments: [...canvas.comments.values()].filter(({ node }) => canvas.nodes.has(node)),
    checkpoints: [...canvas.checkpoints.values()],
  };
  const nodes = await mapPaced([...canvas.nodes.values()], (node) =>
    Object.assign({}, node, { stale: stale.has(node.id) }),
  );
  return { seq, name: project.name, nodes, ...rest };
}

/** History is never rewritten: going back is more events. Returns the new head. */
export async function restoreTo(
  store: Store,
  session: ProjectSession,
  { at, nodes, basedOn }: Restoration,
): Promise<number> {
  session.assertAllowed("node.updated");
  const past = await canvasAt(store, session, at);
  const unknown = nodes?.find((id) => !past.nodes.has(id) && !session.canvas.nodes.has(id));
  if (unknown) throw new Refused(notFound(`There is no node "${unknown}", now or at event ${at}.`));
  const intent = `Restore ${nodes ? "some nodes" : "the project"} to event ${at}`;
  return session.commit((canvas) => ({ events: restore(canvas, past, nodes && new Set(nodes)), basedOn, intent }));
}

/** Takes back what one actor did in a stretch of the log, and keeps everyone else's work. Returns the new head. */
export async function revert(
  store: Store,
  session: ProjectSession,
  { actor, after, until = session.canvas.seq, basedOn }: Reversion,
): Promise<number> {
  session.assertAllowed("node.updated");
  const author = session.canvas.members.get(actor) ?? memberOf(session.canvas, actor);
  if (!author) throw new Refused(notFound(`"${actor}" has never been a member of this project.`));
  if (assertPast(session, until) < assertPast(session, after)) {
    throw new Refused(invalid(`until (${until}) must not lie before after (${after}).`));
  }
  const changes = await changesBy(store, session.room.id, actor, after, until);
  const intent = `Revert the work of ${author.name} in events ${after + 1} to ${until}`;
  return session.commit((canvas) => ({ events: invert(canvas, changes, actor), basedOn, intent }));
}
