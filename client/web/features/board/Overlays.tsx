import { Bot, MousePointer2, X } from "lucide-react";
import type { CSSProperties, ReactElement } from "react";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { Peer } from "../../../sdk/index.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { IconButton } from "../../ui/Button.tsx";
import { boxOf, type SceneInput } from "./scene.ts";

const MAX_DELETED_OUTLINES = 200;

const placed = ({ x, y, width, height }: Box): CSSProperties => ({ translate: `${x}px ${y}px`, width, height });

function PeerMarks({ peer, layout }: { peer: Peer; layout: SceneInput }): ReactElement {
  const { user, cursor, selection = [] } = peer;
  const { color } = useWorkspace().person(user.actor);
  return (
    <div style={{ "--peer": color }}>
      {nodesOf(layout.canvas, new Set(selection)).map((node) => (
        <div key={node.id} className="peer-selection" data-node={node.id} style={placed(boxOf(layout, node))} />
      ))}
      {cursor && (
        <div className="peer-cursor" data-kind={user.kind} style={{ translate: `${cursor.x}px ${cursor.y}px` }}>
          <MousePointer2 />
          <span className="clipped">
            {user.kind === "agent" && <Bot />}
            {user.name}
          </span>
        </div>
      )}
    </div>
  );
}

/** Temporary overlays, in canvas coordinates: deleted nodes, uploads, guides, the marquee and peers. */
export function Overlays({ layout }: { layout: SceneInput }): ReactElement {
  const { peers, guides, marquee, uploads } = useWatch(({ peers, guides, marquee, uploads }) => ({
    peers,
    guides,
    marquee,
    uploads,
  }));
  const deleted = layout.past?.changes.nodes.flatMap(({ before, after }) => (before && !after ? before : [])) ?? [];
  return (
    <div className="overlays">
      {deleted.slice(0, MAX_DELETED_OUTLINES).map((node) => (
        <div key={node.id} className="outline outline-deleted" style={placed(node)}>
          <s className="clipped">{nameOf(node)}</s>
        </div>
      ))}
      {uploads.map(({ id, name, box, progress, cancel }) => (
        <div key={id} className="outline outline-upload nopan" style={placed(box)}>
          <div className="row">
            <span className="grow clipped">{name}</span>
            <IconButton icon={X} label={`Cancel the upload of ${name}`} onClick={cancel} />
          </div>
          <progress value={progress} aria-label={`Uploading ${name}`} />
        </div>
      ))}
      {guides.map((guide) => (
        <div key={`${guide.x} ${guide.y} ${guide.width}`} className="guide" style={placed(guide)} />
      ))}
      {marquee && <div className="marquee" style={placed(marquee)} />}
      {!layout.past && peers.map((peer) => <PeerMarks key={peer.id} peer={peer} layout={layout} />)}
    </div>
  );
}
