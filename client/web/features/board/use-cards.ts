import { type NodeHandle, Position } from "@xyflow/react";
import { useRef } from "react";
import { shallow } from "zustand/shallow";
import { predecessorsOf, threadsOf } from "../../../../projections/canvas/threads.ts";
import type { Box } from "../../../../projections/values/geometry.ts";
import type { Node } from "../../../sdk/index.ts";
import { useView, useWatch, useWorkspace } from "../../state/context.ts";
import type { CardData, CardNode } from "./Card.tsx";
import { boxOf, cardsOf, type Scene, type SceneInput } from "./scene.ts";

/** Below this zoom, text cannot be read, and a card shows only its name or a thumbnail. */
const COMPACT_BELOW = 0.33;
/** On a card smaller than this on screen, the handles would leave nothing to drag it by. */
const HANDLES_FROM_PX = 20;

/** Explicit handle positions save React Flow from measuring the DOM. */
const handlesOf = ({ width, height }: Box): NodeHandle[] =>
  [
    { position: Position.Top, x: width / 2, y: 0 },
    { position: Position.Right, x: width, y: height / 2 },
    { position: Position.Bottom, x: width / 2, y: height },
    { position: Position.Left, x: 0, y: height / 2 },
  ].map((handle) => ({ ...handle, id: handle.position, type: "source", width: 1, height: 1 }));

function cardNode(data: CardData, box: Box, draggable: boolean): CardNode {
  const { x, y, width, height } = box;
  const isGroup = data.node.kind === "group";
  return {
    id: data.node.id,
    type: "card",
    data,
    draggable,
    position: { x, y },
    width,
    height,
    measured: { width, height },
    handles: handlesOf(box),
    // Edges have z-index 1, between groups and other nodes.
    zIndex: isGroup ? 0 : data.selected ? 3 : 2,
    className: isGroup ? "is-group" : undefined,
  };
}

/** React Flow's nodes for a scene. An unchanged node keeps its object identity, and so does not render again. */
export function useCards(scene: Scene, layout: SceneInput): CardNode[] {
  const workspace = useWorkspace();
  const state = useWatch(({ canvas, selection, hovered, editing, stale, tool }) => ({
    canvas,
    selection,
    hovered,
    editing,
    stale,
    tool,
  }));
  const compact = useView(({ zoom }) => zoom < COMPACT_BELOW) || scene.asBitmap;
  const fitsHandles = useView(({ zoom }) => {
    const { width = 0, height = 0 } = workspace.soleSelected ?? {};
    return Math.min(width, height) * zoom >= HANDLES_FROM_PX;
  });
  const made = useRef({ cards: new Map<string, { card: CardNode; box: Box }>(), list: [] as CardNode[] });

  const { canvas, selection, editing, stale, tool } = state;
  const changes = new Map(
    layout.past?.changes.nodes.map(({ id, before }) => [id, before ? "changed" : "added"] as const),
  );
  const threads = new Map<string, number>();
  for (const [{ node, resolved }] of threadsOf(canvas.comments.values()).values()) {
    if (!resolved) threads.set(node, (threads.get(node) ?? 0) + 1);
  }
  const dataOf = (node: Node): CardData => ({
    node,
    compact: compact && editing !== node.id,
    selected: selection.has(node.id),
    showsHandles: fitsHandles && selection.has(node.id) && editing !== node.id && !layout.past,
    editing: editing === node.id,
    stale: stale.has(node.id),
    threads: [node.id, ...predecessorsOf(node)].reduce((sum, id) => sum + (threads.get(id) ?? 0), 0),
    change: changes.get(node.id),
  });

  const cards = new Map(
    cardsOf(scene, state).map((node) => {
      const facts = dataOf(node);
      const box = boxOf(layout, node);
      const former = made.current.cards.get(node.id);
      const draggable = tool === "select" && workspace.mayChange(node, "node.moved");
      const data = former && shallow(former.card.data, facts) ? former.card.data : facts;
      const same = former?.card.data === data && former.box === box && former.card.draggable === draggable;
      return [node.id, same ? former : { card: cardNode(data, box, draggable), box }];
    }),
  );
  const list = [...cards.values()].map(({ card }) => card);
  made.current = { cards, list: shallow(list, made.current.list) ? made.current.list : list };
  return made.current.list;
}
