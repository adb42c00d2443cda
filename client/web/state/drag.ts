import { overlayOn } from "../../../projections/canvas/canvas.ts";
import { move, outermost, regroup } from "../../../projections/editing/commands.ts";
import { applyAllowed } from "../../../projections/rules/decide.ts";
import { type Box, boundsOf, overlaps, type Point } from "../../../projections/values/geometry.ts";
import { type Draft, type Node, newId } from "../../sdk/index.ts";
import { visibleBox } from "./camera.ts";
import { nodesDraggedWith, shifted } from "./collaborators.ts";
import { snap } from "./snap.ts";
import type { Workspace } from "./workspace.ts";

export const MIN_SIZE = 48;
const SNAP_PX = 6;
/** With more nodes than this in view, snapping is off: something would always line up, and the drag would jitter. */
const MAX_NEIGHBOURS = 150;

/** Appends the drafts that make each node a member of the group that it lies in after `drafts`. */
export function withRegrouping(workspace: Workspace, drafts: Draft[], ids: Iterable<string>): Draft[] {
  const { canvas, me } = workspace.state;
  if (drafts.length === 0 || me.grant?.nodes || !workspace.may("edge.created") || !workspace.may("edge.deleted"))
    return drafts;
  const overlay = overlayOn(canvas);
  applyAllowed(overlay, drafts, me.actor);
  return [...drafts, ...applyAllowed(overlay, regroup(overlay, ids, newId), me.actor)];
}

function moveBy(workspace: Workspace, nodes: Node[], by: Point): Promise<void> {
  const ids = nodes.map(({ id }) => id);
  return workspace.propose(withRegrouping(workspace, move(workspace.state.canvas, shifted(nodes, by)), ids));
}

/**
 * Ends a drag or a resize. Peers are told only after its event has been accepted, or they would see the nodes jump back
 * for a moment. Offline, there is nothing to wait for.
 */
async function endGesture(workspace: Workspace, landing?: Promise<void>): Promise<void> {
  workspace.set({ ownBoxes: new Map(), guides: [] });
  if (workspace.state.status === "online") await landing;
  if (workspace.state.ownBoxes.size === 0) workspace.collaborators.show({ drag: undefined, resize: undefined });
}

/** Returns a controller that is aborted when the gesture ends. Escape cancels the gesture. */
function beginGesture(workspace: Workspace): AbortController {
  const ending = new AbortController();
  const cancel = (): void => {
    ending.abort();
    void endGesture(workspace);
  };
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel(), ending);
  return ending;
}

async function resize(workspace: Workspace, id: string, box: Box): Promise<void> {
  const { nodes } = workspace.state.canvas;
  const node = nodes.get(id);
  const [x = 0, y = 0, width = 1, height = 1] = [box.x, box.y, box.width, box.height].map(Math.round);
  if (!node) return;
  const drafts: Draft[] = [];
  if (width !== node.width || height !== node.height)
    drafts.push({ type: "node.updated", data: { id, width, height } });
  if (x !== node.x || y !== node.y) drafts.push({ type: "node.moved", data: { id, x, y } });
  const swept = boundsOf([box, node]);
  const touched = node.kind === "group" ? [...nodes.values()].filter((other) => overlaps(other, swept)) : [node];
  const ids = touched.map(({ id }) => id);
  await workspace.propose(withRegrouping(workspace, drafts, ids));
}

export interface Resize {
  stretchTo(box: Box): void;
  drop(): Promise<void>;
}

/** One resize of a node. Intermediate sizes are sent as presence, and the final one as a proposal. */
export function beginResize(workspace: Workspace, node: string): Resize {
  const ending = beginGesture(workspace);
  let box: Box | undefined;
  return {
    stretchTo({ x, y, width, height }) {
      if (ending.signal.aborted) return;
      box = { x, y, width, height };
      workspace.set({ ownBoxes: new Map([[node, box]]) });
      workspace.collaborators.show({ resize: { node, ...box } });
    },
    async drop() {
      if (ending.signal.aborted) return;
      ending.abort();
      await endGesture(workspace, box && resize(workspace, node, box));
    },
  };
}

/** One drag of the selection. Intermediate positions are sent as presence, and the final one as a proposal. */
export class Drag {
  readonly #workspace: Workspace;
  readonly #origin: Point;
  readonly #roots: Node[];
  readonly #dragged: Node[];
  readonly #neighbours: Box[];
  readonly #ending: AbortController;
  #by: Point = { x: 0, y: 0 };

  /** `origin` is where the node under the pointer began. */
  constructor(workspace: Workspace, origin: Point) {
    const { canvas, selection } = workspace.state;
    this.#workspace = workspace;
    this.#origin = origin;
    this.#roots = outermost(canvas, selection).filter((node) => workspace.mayChange(node, "node.moved"));
    this.#dragged = nodesDraggedWith(
      canvas,
      this.#roots.map(({ id }) => id),
    );
    const seen = visibleBox(workspace.camera.view);
    const taken = new Set(this.#dragged);
    const neighbours = [...canvas.nodes.values()].filter((node) => !taken.has(node) && overlaps(node, seen));
    this.#neighbours = neighbours.length > MAX_NEIGHBOURS ? [] : neighbours;
    this.#ending = beginGesture(workspace);
  }

  moveTo(position: Point, snaps: boolean): void {
    if (this.#ending.signal.aborted) return;
    const { camera, collaborators } = this.#workspace;
    const free = { x: position.x - this.#origin.x, y: position.y - this.#origin.y };
    const bounds = boundsOf(shifted(this.#roots, free).map(([, box]) => box));
    const { nudge, guides } = snap(bounds, snaps ? this.#neighbours : [], SNAP_PX / camera.view.zoom);
    this.#by = { x: Math.round(free.x + nudge.x), y: Math.round(free.y + nudge.y) };
    this.#workspace.set({ ownBoxes: new Map(shifted(this.#dragged, this.#by)), guides });
    collaborators.show({ drag: { nodes: this.#roots.map(({ id }) => id), by: this.#by } });
  }

  async drop(): Promise<void> {
    if (this.#ending.signal.aborted) return;
    this.#ending.abort();
    await endGesture(this.#workspace, moveBy(this.#workspace, this.#roots, this.#by));
  }
}

/**
 * Drops the gesture when the pointer is released. React Flow reports no end if the node is deleted, or if a second
 * finger touches the screen.
 */
export function dropOnRelease<Gesture extends Drag | Resize>(gesture: Gesture): Gesture {
  const listening = new AbortController();
  const release = (): void => {
    listening.abort();
    void gesture.drop();
  };
  for (const type of ["pointerup", "pointercancel"]) addEventListener(type, release, listening);
  return gesture;
}
