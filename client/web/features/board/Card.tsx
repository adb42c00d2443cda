import "./card.css";
import { type Node as FlowNode, Handle, type NodeProps, NodeResizer, Position } from "@xyflow/react";
import { memo, type ReactElement, Suspense, useMemo, type WheelEvent } from "react";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { NodeKind } from "../../../../schema/node.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { beginResize, dropOnRelease, type Resize, SMALLEST } from "../../state/drag.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { Boundary } from "../../ui/Boundary.tsx";
import { tinted } from "../../ui/node-colors.ts";
import { kindOf } from "../../ui/node-kinds.ts";
import { Content, Glimpse } from "../nodes/Content.tsx";
import { Marks } from "../nodes/Marks.tsx";
import { Editor } from "../text/Editor.tsx";
import { useWaitForRest } from "./use-wait-for-camera.ts";

/** Everything that a card's looks depend on. */
export type CardFacts = {
  node: Node;
  brief: boolean;
  selected: boolean;
  /** The only selected node shows its grips. */
  gripped: boolean;
  editing: boolean;
  stale: boolean;
  threads: number;
  change?: "added" | "changed";
};
export type CardNode = FlowNode<CardFacts, "card">;

/** A frame or a player takes longer to set up than a pan can spare. */
const COSTLY: NodeKind[] = ["page", "video", "audio", "deck", "slide"];

/** The wheel scrolls a selected card that has more to show, and otherwise pans. */
function claimWheel(event: WheelEvent<HTMLElement>): void {
  const { firstElementChild: content } = event.currentTarget;
  if (!event.ctrlKey && content && content.scrollHeight > content.clientHeight + 1) event.stopPropagation();
}

function Grips({ node }: { node: Node }): ReactElement {
  const workspace = useWorkspace();
  const { id } = node;
  // React Flow drops the gesture if these change in the middle of it.
  const resizing = useMemo(() => {
    let resize: Resize | undefined;
    return {
      onResizeStart() {
        resize = dropOnRelease(beginResize(workspace, id));
      },
      onResize: (_event: unknown, box: Box) => resize?.stretchTo(box),
    };
  }, [workspace, id]);
  return (
    <>
      {workspace.mayChange(node) && <NodeResizer minWidth={SMALLEST} minHeight={SMALLEST} {...resizing} />}
      {workspace.may("edge.created") &&
        Object.values(Position).map((side) => <Handle key={side} id={side} type="source" position={side} />)}
    </>
  );
}

const Face = memo(function Face({ node, brief, editing }: Pick<CardFacts, "node" | "brief" | "editing">): ReactElement {
  const waits = useWaitForRest(COSTLY.includes(node.kind) && !brief && !editing);
  if (brief || waits) return <Glimpse node={node} />;
  return (
    <Boundary key={String(editing)} fallback={() => <p className="unmade problem">This could not be shown.</p>}>
      <Suspense>{editing ? <Editor node={node} /> : <Content node={node} />}</Suspense>
      {node.status === "failed" && node.error && <p className="card-error">{node.error}</p>}
    </Boundary>
  );
});

export const Card = memo(function Card({ data }: NodeProps<CardNode>): ReactElement {
  const { node, brief, selected, gripped, editing, stale, threads, change } = data;
  const workspace = useWorkspace();
  const { icon: Icon, name } = kindOf(node);
  const isGroup = node.kind === "group";
  // These say what they are on their face.
  const label = node.kind === "link" || node.kind === "file" ? "" : node.title || (node.kind === "text" ? "" : name);
  return (
    <div
      className="card"
      style={tinted(node.color)}
      data-kind={node.kind}
      data-status={node.status}
      data-choice={node.choice}
      data-change={change}
      data-selected={selected || undefined}
      data-brief={brief || undefined}
    >
      <div className="card-label">
        {label && (isGroup || !brief) && (
          <span className="card-name">
            {!isGroup && <Icon />}
            <span className="clipped">{label}</span>
          </span>
        )}
        <span className="card-marks">
          <Marks node={node} stale={stale} threads={threads} />
          {!brief && !isGroup && <Avatar person={workspace.person(node.provenance.actor)} size={18} />}
        </span>
      </div>
      <div className="card-face" onWheelCapture={selected ? claimWheel : undefined}>
        {!isGroup && <Face node={node} brief={brief} editing={editing} />}
      </div>
      {gripped && <Grips node={node} />}
    </div>
  );
});
