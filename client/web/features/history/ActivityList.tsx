import { Problem } from "../../ui/Problem.tsx";
import "./history.css";
import { Ellipsis, GitFork, History, Undo2 } from "lucide-react";
import { type ReactElement, useDeferredValue, useEffect, useMemo, useState } from "react";
import { useStore } from "zustand";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { type Activity, activityOf } from "../../../../projections/history/activity.ts";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import { useWorkspace } from "../../state/context.ts";
import type { Workspace } from "../../state/workspace.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { Button, IconButton } from "../../ui/Button.tsx";
import { When } from "../../ui/format.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { attempt } from "../../ui/notices.tsx";
import type { MenuItem } from "../../ui/popups.tsx";
import { forkProject } from "../projects/actions.ts";
import { restore, revert } from "./actions.ts";

const PAGE = 60;

function choicesFor(workspace: Workspace, { actor, after, until, nodes }: Activity, node?: string): MenuItem[] {
  const { project, mayFork } = workspace;
  const mayEdit = workspace.hasPermission("node.updated");
  const { name } = workspace.person(actor);
  const item = (title: string, icon: MenuItem["icon"], run: () => unknown): MenuItem => ({
    title,
    icon,
    run: () => attempt(run),
  });
  return [
    mayEdit && nodes.size > 0 && item("Revert this", Undo2, () => revert(workspace, { actor, after, until })),
    mayEdit && item(`Revert ${name} from here on`, Undo2, () => revert(workspace, { actor, after })),
    mayEdit &&
      item(`Restore the ${node ? "node" : "project"} to here`, History, () =>
        restore(workspace, node ? [node] : undefined, until),
      ),
    mayFork &&
      item("Fork from here", GitFork, () =>
        forkProject(project.api, { ...project.canvas.project, id: project.id }, until),
      ),
  ].filter((choice) => choice !== false);
}

function Entry({ activity, node, current }: { activity: Activity; node?: string; current: boolean }): ReactElement {
  const workspace = useWorkspace();
  const { actor, summary, intent, at, after, until } = activity;
  const person = workspace.person(actor);
  const choices = choicesFor(workspace, activity, node);
  async function show(): Promise<void> {
    await workspace.timeline.seek(until, after);
    const touched = nodesOf(workspace.state.canvas, activity.nodes);
    if (touched.length > 0) workspace.camera.reveal(boundsOf(touched));
  }
  return (
    <li className="activity" aria-current={current || undefined}>
      <button type="button" className="grow" onClick={show}>
        <Avatar person={person} />
        <span className="grow">
          <strong>{person.name}</strong> {summary}
          <span className="muted small">
            <When at={at} /> {intent && `· ${intent}`}
          </span>
        </span>
      </button>
      {choices.length > 0 && (
        <Menu trigger={<IconButton icon={Ellipsis} label="Revert, restore or fork" />} sections={[choices]} />
      )}
    </li>
  );
}

/** What has happened, newest first: to one node, by one actor, or all of it. */
export function ActivityList({ actor, node }: { actor?: string; node?: string }): ReactElement {
  const { log, timeline, project } = useWorkspace();
  const { after, events, loading, error } = useStore(log.store);
  const seq = useStore(timeline.store, ({ seq }) => seq ?? -1);
  const [limit, setLimit] = useState(PAGE);
  useEffect(() => void (after === undefined && log.loadEarlier()), [after, log]);
  const settled = useDeferredValue(events);
  const all = useMemo(() => activityOf(settled, project.confirmed).reverse(), [settled, project]);
  const found = all.filter((activity) => (!actor || activity.actor === actor) && (!node || activity.nodes.has(node)));
  const hasEarlier = (after ?? 0) > timeline.start;
  function showEarlier(): void {
    if (found.length > limit) setLimit(limit + PAGE);
    else void log.loadEarlier();
  }
  return (
    <>
      <ol aria-label="Activity" aria-busy={loading}>
        {found.slice(0, limit).map((activity) => (
          <Entry
            key={activity.after}
            activity={activity}
            node={node}
            current={activity.after < seq && seq <= activity.until}
          />
        ))}
      </ol>
      <Problem error={error} />
      {found.length === 0 && !loading && !error && <p className="muted">Nothing {hasEarlier ? "recent" : "yet"}.</p>}
      {(found.length > limit || hasEarlier) && (
        <Button disabled={loading} onClick={showEarlier}>
          Show earlier
        </Button>
      )}
      {timeline.start > 0 && !hasEarlier && <p className="muted small">Your history begins with your invitation.</p>}
    </>
  );
}
