import { withMembers } from "../../../projections/editing/commands.ts";
import { type Box, centreOf, type Point } from "../../../projections/values/geometry.ts";
import type { Canvas, LoggedEvent, Node, Presence } from "../../sdk/index.ts";
import type { Workspace } from "./workspace.ts";

const SEND_EVERY_MS = 33;
/** Two lists of this many ids, at 128 characters each, stay within the limit of a presence state. */
const MAX_IDS = 200;

/** The nodes that go along when these are dragged. */
export const nodesDraggedWith = (canvas: Canvas, ids: Iterable<string>): Node[] =>
  withMembers(canvas, ids).filter(({ lockedBy }) => !lockedBy);

export const shifted = (nodes: Node[], by: Point): [string, Box][] =>
  nodes.map(({ id, x, y, width, height }) => [id, { x: x + by.x, y: y + by.y, width, height }]);

/** Presence: publishes this tab's state, receives the other members' states, and follows one of them. */
export class Collaborators {
  readonly #workspace: Workspace;
  /**
   * The nodes that each peer is dragging, at their positions when the drag began. The drop's event arrives before the
   * presence update that ends the drag, so current positions would be offset twice.
   */
  #dragged = new Map<number, { ids: string; nodes: Node[] }>();
  #unsent: Presence = {};
  #timer?: ReturnType<typeof setTimeout>;

  constructor(workspace: Workspace) {
    const { project, store, camera } = workspace;
    this.#workspace = workspace;
    project.on("presence", () => this.#receive());
    project.on("events", (events) => this.#followWork(events));
    camera.store.subscribe(({ zoom }) => this.show({ view: { ...camera.centre, zoom } }));
    store.subscribe(({ selection, following }, former) => {
      if (selection !== former.selection) this.show({ selection: [...selection].slice(0, MAX_IDS) });
      if (following !== former.following) this.#follow();
    });
  }

  show(fields: Presence): void {
    const { drag } = fields;
    Object.assign(this.#unsent, fields, drag && { drag: { ...drag, nodes: drag.nodes.slice(0, MAX_IDS) } });
    this.#timer ??= setTimeout(() => {
      const unsent = this.#unsent;
      this.#unsent = {};
      this.#timer = undefined;
      this.#workspace.project.setPresence(unsent);
    }, SEND_EVERY_MS);
  }

  close(): void {
    clearTimeout(this.#timer);
  }

  #receive(): void {
    const { project, state } = this.#workspace;
    // After a dropped connection, a tab is listed twice until the server gives up on the old socket.
    const peers = [
      ...new Map(project.peers.map((peer) => [`${peer.user.actor} ${peer.tab ?? peer.id}`, peer])).values(),
    ];
    const former = this.#dragged;
    const peerBoxes = new Map<string, Box>();
    this.#dragged = new Map();
    for (const { id, drag, resize } of peers) {
      if (resize && !project.canvas.nodes.get(resize.node)?.lockedBy) peerBoxes.set(resize.node, resize);
      if (!drag) continue;
      const known = former.get(id);
      const ids = drag.nodes.join();
      const atRest = drag.by.x === 0 && drag.by.y === 0;
      const dragged =
        known?.ids === ids && !atRest ? known : { ids, nodes: nodesDraggedWith(project.canvas, drag.nodes) };
      this.#dragged.set(id, dragged);
      for (const [node, box] of shifted(dragged.nodes, drag.by)) peerBoxes.set(node, box);
    }
    const present = peers.some(({ user }) => user.actor === state.following);
    this.#workspace.set({
      peers,
      peerBoxes: peerBoxes.size + state.peerBoxes.size > 0 ? peerBoxes : state.peerBoxes,
      following: present ? state.following : undefined,
    });
    this.#follow();
  }

  #follow(): void {
    const { state, camera } = this.#workspace;
    const { view, cursor } = state.peers.findLast(({ user }) => user.actor === state.following) ?? {};
    const target = view ?? cursor;
    const { x, y } = camera.centre;
    const moved = target && Math.hypot(target.x - x, target.y - y) * camera.view.zoom > 1;
    if (target && (moved || (view && view.zoom !== camera.view.zoom))) camera.lookAt(target, view?.zoom, view && 0);
  }

  /** Follows an agent that publishes neither a view nor a cursor, by moving to each node that it changes. */
  #followWork(events: LoggedEvent[]): void {
    const { state, camera, project } = this.#workspace;
    if (!state.following) return;
    if (state.peers.some(({ user, view, cursor }) => user.actor === state.following && (view ?? cursor))) return;
    const touched = events.flatMap(({ actor, data }) =>
      actor === state.following && "id" in data ? (project.confirmed.nodes.get(data.id) ?? []) : [],
    );
    const last = touched.at(-1);
    if (last) camera.lookAt(centreOf(last));
  }
}
