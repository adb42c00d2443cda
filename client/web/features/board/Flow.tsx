import "@xyflow/react/base.css";
import {
  Background,
  ConnectionMode,
  type OnConnectEnd,
  ReactFlow,
  type ReactFlowProps,
  type Viewport,
  ViewportPortal,
} from "@xyflow/react";
import { type ReactElement, useMemo } from "react";
import { MAX_ZOOM, MIN_ZOOM } from "../../state/camera.ts";
import { useView, useWatch, useWorkspace } from "../../state/context.ts";
import { Drag, dropOnRelease } from "../../state/drag.ts";
import type { Workspace } from "../../state/workspace.ts";
import { addNode, openNode } from "../editing/creating.ts";
import { link } from "../editing/linking.ts";
import { BitmapScene } from "./BitmapScene.tsx";
import { Card, type CardNode } from "./Card.tsx";
import { Edges } from "./Edges.tsx";
import { Overlays } from "./Overlays.tsx";
import { renderAreaOf, sceneOf } from "./scene.ts";
import { useCards } from "./use-cards.ts";

const NODE_TYPES = { card: Card };
const MIDDLE_BUTTON = [1];
const NO_ATTRIBUTION = { hideAttribution: true };

/** Handlers for React Flow's gestures. The workspace owns the selection, since a selected node may have no element. */
function gesturesOf(workspace: Workspace): ReactFlowProps<CardNode> {
  const { camera } = workspace;
  let drag: Drag | undefined;
  const include = (id: string): void => {
    if (!workspace.state.selection.has(id)) workspace.select([id]);
  };
  /** A link that ends on bare canvas makes a note there. */
  const onConnectEnd: OnConnectEnd = (event, { fromNode }) => {
    const pointer = "changedTouches" in event ? event.changedTouches[0] : event;
    if (!pointer || !fromNode) return;
    const point = camera.toCanvas(pointer);
    const target = workspace.nodeAt(point);
    if (!target) addNode(workspace, "text", { at: point, from: fromNode.id });
    else if (target.id !== fromNode.id) link(workspace, fromNode.id, target.id);
  };
  return {
    onInit(flow) {
      camera.flow = flow;
    },
    onMove: (_event, viewport) => camera.store.setState(viewport),
    onMoveStart: (event) => event && workspace.set({ following: undefined }),
    onNodeClick({ shiftKey, metaKey, ctrlKey }, { id }) {
      const selection = new Set(shiftKey || metaKey || ctrlKey ? workspace.state.selection : []);
      if (!selection.delete(id)) selection.add(id);
      workspace.select(workspace.state.editing === id ? [id] : selection);
    },
    onNodeDoubleClick: (_event, { data }) => data.editing || openNode(workspace, data.node),
    onNodeContextMenu: (_event, { id }) => include(id),
    onNodeDragStart(_event, { id, position }) {
      include(id);
      drag = dropOnRelease(new Drag(workspace, position));
    },
    onNodeDrag: ({ metaKey, ctrlKey }, { position }) => drag?.moveTo(position, !metaKey && !ctrlKey),
    onConnectEnd,
  };
}

export function Flow({ start }: { start: Viewport }): ReactElement {
  const workspace = useWorkspace();
  const layout = useWatch(({ canvas, ownBoxes, peerBoxes, past, revision }) => ({
    canvas,
    ownBoxes,
    peerBoxes,
    past,
    revision,
  }));
  const pans = useWatch(({ tool }) => tool === "hand");
  const area = useView(renderAreaOf);
  const scene = useMemo(() => sceneOf(layout, area), [layout, area]);
  const gestures = useMemo(() => gesturesOf(workspace), [workspace]);
  return (
    <>
      {scene.asBitmap && <BitmapScene scene={scene} layout={layout} />}
      <ReactFlow<CardNode>
        {...gestures}
        nodes={useCards(scene, layout)}
        nodeTypes={NODE_TYPES}
        defaultViewport={start}
        minZoom={MIN_ZOOM}
        maxZoom={MAX_ZOOM}
        panOnDrag={pans || MIDDLE_BUTTON}
        panOnScroll
        panOnScrollSpeed={1}
        zoomOnDoubleClick={false}
        nodeDragThreshold={3}
        connectionMode={ConnectionMode.Loose}
        connectOnClick={false}
        elementsSelectable={false}
        elevateNodesOnSelect={false}
        nodesFocusable={false}
        disableKeyboardA11y
        deleteKeyCode={null}
        selectionKeyCode={null}
        multiSelectionKeyCode={null}
        proOptions={NO_ATTRIBUTION}
      >
        {!scene.asBitmap && <Background gap={24} size={1.4} />}
        <ViewportPortal>
          {!scene.asBitmap && <Edges links={scene.links} />}
          <Overlays layout={layout} />
        </ViewportPortal>
      </ReactFlow>
    </>
  );
}
