import { type Box, overlaps } from "../../../../projections/values/geometry.ts";
import type { Edge, Node } from "../../../sdk/index.ts";
import { type View, visibleBox } from "../../state/camera.ts";
import type { WorkspaceState } from "../../state/state.ts";

/** Beyond these counts, DOM elements take longer than a frame, and the scene is painted as a bitmap. */
const MAX_CARDS = 300;
const MAX_CURVES = 600;
const MAX_SELECTED_CARDS = 100;

export type SceneInput = Pick<WorkspaceState, "canvas" | "ownBoxes" | "peerBoxes" | "past">;

export interface SceneEdge {
  edge: Edge;
  from: Box;
  to: Box;
}

export interface Scene {
  nodes: Node[];
  links: SceneEdge[];
  asBitmap: boolean;
}

/** Where to draw a node: where this tab is dragging it, else where a peer is, else at its stored position. */
export const boxOf = ({ ownBoxes, peerBoxes, past }: SceneInput, node: Node): Box =>
  ownBoxes.get(node.id) ?? (past ? undefined : peerBoxes.get(node.id)) ?? node;

/** The area to render: a little more than is visible, snapped to a grid so that most frames of a pan render nothing. */
export function renderAreaOf(view: View): Box {
  const { x, y, width, height } = visibleBox(view);
  const step = 2 ** Math.round(Math.log2(192 / view.zoom));
  const [left, top] = [(Math.floor(x / step) - 1) * step, (Math.floor(y / step) - 1) * step];
  return {
    x: left,
    y: top,
    width: (Math.ceil(width / step) + 3) * step,
    height: (Math.ceil(height / step) + 3) * step,
  };
}

const passes = (a: Box, b: Box, area: Box): boolean =>
  Math.min(a.x, b.x) < area.x + area.width &&
  Math.max(a.x + a.width, b.x + b.width) > area.x &&
  Math.min(a.y, b.y) < area.y + area.height &&
  Math.max(a.y + a.height, b.y + b.height) > area.y;

export function sceneOf(layout: SceneInput, area: Box): Scene {
  const { canvas } = layout;
  const nodes: Node[] = [];
  const links: SceneEdge[] = [];
  for (const node of canvas.nodes.values()) if (overlaps(boxOf(layout, node), area)) nodes.push(node);
  // A restored node returns to its place in the stack. Pending nodes have no seq of their own yet, and stay on top.
  const depthOf = ({ provenance }: Node): number => Math.min(provenance.seq, canvas.seq + 1);
  nodes.sort((a, b) => depthOf(a) - depthOf(b));
  for (const edge of canvas.edges.values()) {
    const [source, target] = [canvas.nodes.get(edge.from), canvas.nodes.get(edge.to)];
    // Membership is shown by the group's frame, and needs no line.
    if (!source || !target || (edge.relation === "grouping" && source.kind === "group")) continue;
    const [from, to] = [boxOf(layout, source), boxOf(layout, target)];
    if (passes(from, to, area)) links.push({ edge, from, to });
  }
  return { nodes, links, asBitmap: nodes.length > MAX_CARDS || links.length > MAX_CURVES };
}

/** The nodes that get a DOM element. Selected, hovered and edited nodes get one even in a bitmap scene. */
export function cardsOf(
  scene: Scene,
  state: Pick<WorkspaceState, "canvas" | "selection" | "hovered" | "editing">,
): Node[] {
  const { canvas, selection, hovered, editing } = state;
  const picked = [...(selection.size <= MAX_SELECTED_CARDS ? selection : []), hovered, editing];
  const kept = picked.flatMap((id) => (id === undefined ? [] : (canvas.nodes.get(id) ?? [])));
  return [...new Set([...(scene.asBitmap ? [] : scene.nodes), ...kept])];
}
