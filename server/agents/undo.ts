import { pages } from "../../events/read.ts";
import { changesBy } from "../../events/replay.ts";
import type { Store } from "../../events/store.ts";
import type { Canvas } from "../../projections/canvas/canvas.ts";
import { edgesOf } from "../../projections/canvas/graph.ts";
import { familyOf, isActive, runIn } from "../../projections/canvas/runs.ts";
import { invert } from "../../projections/history/inverse.ts";
import { contentTarget } from "../../projections/rules/rules.ts";
import { clip } from "../../projections/values/excerpt.ts";
import type { Event, Payload } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import type { Run } from "../../schema/run.ts";
import type { ProjectSession } from "../core/bridge/session.ts";

const keyOf = ({ actor, proposal }: Event): string => `${actor}\n${proposal}`;

/** The proposals of a run and its subagents, and the nodes whose content anyone else has changed since it began. */
async function workOf(store: Store, session: ProjectSession, run: Run, until: number) {
  const family = new Set(familyOf(session.canvas, run.id).map(({ id }) => id));
  const [proposals, touched] = [new Set<string>(), new Set<string>()];
  let targets: string[] = [];
  for await (const page of pages(store, session.room.id, run.seq, until)) {
    for (const event of page) {
      targets.push(contentTarget(event) ?? "");
      if (!event.last) continue;
      const isTheirs = (event.type === "step.ended" || event.type === "step.noted") && family.has(event.data.run);
      if (isTheirs) proposals.add(keyOf(event));
      else for (const id of targets) touched.add(id);
      targets = [];
    }
  }
  return { proposals, touched };
}

/** Stops the run, then takes back what it and its subagents did. Whatever others have changed or built on stays. */
export async function undoRun(store: Store, session: ProjectSession, id: string): Promise<number> {
  session.assertAllowed("run.undone");
  const run = runIn(session.canvas, id);
  await session.commit((canvas) => ({
    events: isActive(runIn(canvas, id)) ? [{ type: "run.stopped", data: { run: id } }] : [],
  }));
  const until = session.canvas.seq;
  const { proposals, touched } = await workOf(store, session, run, until);
  const changes = await changesBy(store, session.room.id, (event) => proposals.has(keyOf(event)), run.seq, until);
  return session.commit((canvas) => {
    const actors = new Set(familyOf(canvas, id).map(({ actor }) => actor));
    const isAllTheirs = (now: Canvas, node: Node): boolean =>
      !touched.has(node.id) &&
      (canvas.nodes.get(node.id)?.changed.seq ?? 0) <= until &&
      edgesOf(now, node.id).every(({ actor, seq }) => actors.has(actor) || seq > canvas.seq);
    const { endedAt = until } = runIn(canvas, id);
    const forgotten = [...canvas.memories.values()]
      .filter(({ actor, seq }) => actors.has(actor) && seq > run.seq && seq <= endedAt)
      .map((memory): Payload => ({ type: "memory.forgotten", data: { id: memory.id } }));
    return {
      events: [
        ...invert(canvas, changes, run.actor, isAllTheirs),
        ...forgotten,
        { type: "run.undone", data: { run: id } },
      ],
      intent: `Undo the run "${clip(run.request, 200)}"`,
    };
  });
}
