import "./card.css";
import { type Node as FlowNode, Handle, type NodeProps, NodeResizer, Position } from "@xyflow/react";
import { memo, type ReactElement, Suspense, useMemo, type WheelEvent } from "react";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { NodeKind } from "../../../../schema/node.ts";
import type { Node } from "../../../sdk/index.ts";
import { useWorkspace } from "../../state/context.ts";
import { beginResize, dropOnRelease, MIN_SIZE, type Resize } from "../../state/drag.ts";
import { Avatar } from "../../ui/Avatar.tsx";
import { Boundary } from "../../ui/Boundary.tsx";
import { tinted } from "../../ui/node-colors.ts";
import { kindOf } from "../../ui/node-kinds.ts";
import { CardSummary, Content } from "../nodes/Content.tsx";
import { Marks } from "../nodes/Marks.tsx";
import { Editor } from "../text/Editor.tsx";
import { useWaitForCamera } from "./use-wait-for-camera.ts";

/** Everything that a card's appearance depends on. */
export type CardData = {
  node: Node;
  compact: boolean;
  selected: boolean;
  /** Resize and link handles show on a selected node. */
  showsHandles: boolean;
  editing: boolean;
  stale: boolean;
  threads: number;
  change?: "added" | "changed";
};
export type CardNode = FlowNode<CardData, "card">;

/** These kinds are too slow to mount during a pan, so they wait until the camera stops. */
const SLOW_KINDS: NodeKind[] = ["page", "video", "audio", "deck", "slide"];

/** The wheel scrolls a selected card that has more to show, and otherwise pans. */
function claimWheel(event: WheelEvent<HTMLElement>): void {
  const { firstElementChild: content } = event.currentTarget;
  if (!event.ctrlKey && content && content.scrollHeight > content.clientHeight + 1) event.stopPropagation();
}

function Handles({ node }: { node: Node }): ReactElement {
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
      {workspace.mayChange(node) && <NodeResizer minWidth={MIN_SIZE} minHeight={MIN_SIZE} {...resizing} />}
      {workspace.may("edge.created") &&
        Object.values(Position).map((side) => <Handle key={side} id={side} type="source" position={side} />)}
    </>
  );
}

const CardBody = memo(function CardBody({
  node,
  compact,
  editing,
}: Pick<CardData, "node" | "compact" | "editing">): ReactElement {
  const waits = useWaitForCamera(SLOW_KINDS.includes(node.kind) && !compact && !editing);
  if (compact || waits) return <CardSummary node={node} />;
  return (
    <Boundary key={String(editing)} fallback={() => <p className="placeholder problem">This could not be shown.</p>}>
      <Suspense>{editing ? <Editor node={node} /> : <Content node={node} />}</Suspense>
      {node.status === "failed" && node.error && <p className="card-error">{node.error}</p>}
    </Boundary>
  );
});

export const Card = memo(function Card({ data }: NodeProps<CardNode>): ReactElement {
  const { node, compact, selected, showsHandles, editing, stale, threads, change } = data;
  const workspace = useWorkspace();
  const { icon: Icon, name } = kindOf(node);
  const isGroup = node.kind === "group";
  // Links and files show their name in the card's body.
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
      data-compact={compact || undefined}
    >
      <div className="card-label">
        {label && (isGroup || !compact) && (
          <span className="card-name">
            {!isGroup && <Icon />}
            <span className="clipped">{label}</span>
          </span>
        )}
        <span className="card-marks">
          <Marks node={node} stale={stale} threads={threads} />
          {!compact && !isGroup && <Avatar person={workspace.person(node.provenance.actor)} size={18} />}
        </span>
      </div>
      <div className="card-body" onWheelCapture={selected ? claimWheel : undefined}>
        {!isGroup && <CardBody node={node} compact={compact} editing={editing} />}
      </div>
      {showsHandles && <Handles node={node} />}
    </div>
  );
});
