import "./review.css";
import type { ReactElement } from "react";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { Discussion } from "../features/comments/Discussion.tsx";
import { useWatch, useWorkspace } from "../state/context.ts";
import { Avatar } from "../ui/Avatar.tsx";
import { SyncBadge } from "./SyncBadge.tsx";

/** What a member's link with `?review=NODE` opens: one node and its comments, without the canvas. */
export default function ReviewScreen({ id }: { id: string }): ReactElement {
  const workspace = useWorkspace();
  const { node, project, me } = useWatch(({ canvas, me }) => ({
    node: canvas.nodes.get(id),
    project: canvas.project.name,
    me,
  }));
  const name = node ? nameOf(node) : "Nothing to review";
  return (
    <main className="review stack">
      <title>{`${name} · ${project}`}</title>
      <header className="row">
        <div className="grow">
          <p className="muted clipped">{project}</p>
          <h1 className="clipped">{name}</h1>
        </div>
        <SyncBadge />
        <Avatar person={workspace.person(me.actor)} size={28} />
      </header>
      {node ? (
        <Discussion node={node} />
      ) : (
        <p className="muted">This has been deleted. Ask the sender for a new link.</p>
      )}
    </main>
  );
}
