import { centreOf, type Point } from "../../../../projections/values/geometry.ts";
import type { Node } from "../../../sdk/index.ts";
import { beginResize, Drag, MIN_SIZE } from "../../state/drag.ts";
import type { Workspace } from "../../state/workspace.ts";

const DIRECTIONS: Record<string, Point> = {
  ArrowLeft: { x: -1, y: 0 },
  ArrowRight: { x: 1, y: 0 },
  ArrowUp: { x: 0, y: -1 },
  ArrowDown: { x: 0, y: 1 },
};

/**
 * The nearest node in a direction, with sideways distance counted double. Without a selection, the node nearest the
 * centre of the view.
 */
function nextNode({ state, selected, camera }: Workspace, way: Point): Node | undefined {
  const last = selected.at(-1);
  const from = last ? centreOf(last) : camera.centre;
  let best: { node: Node; cost: number } | undefined;
  for (const node of state.canvas.nodes.values()) {
    const [dx, dy] = [centreOf(node).x - from.x, centreOf(node).y - from.y];
    const ahead = dx * way.x + dy * way.y;
    const aside = Math.abs(dx * way.y - dy * way.x);
    const cost = last ? ahead + 2 * aside : Math.hypot(dx, dy);
    if (state.selection.has(node.id) || (last && ahead <= 0)) continue;
    if (!best || cost < best.cost) best = { node, cost };
  }
  return best?.node;
}

/** The offset accumulated while arrow keys are held. Like a drag, it becomes one proposal on release. */
interface KeyGesture {
  by: Point;
  show(by: Point): void;
  end(): unknown;
}

let stroke: KeyGesture | undefined;

export function releaseArrows(): void {
  const ended = stroke;
  stroke = undefined;
  ended?.end();
}

function moving(workspace: Workspace): KeyGesture {
  const by = { x: 0, y: 0 };
  const drag = new Drag(workspace, by);
  return { by, show: (by) => drag.moveTo(by, false), end: () => drag.drop() };
}

function resizing(workspace: Workspace, node: Node): KeyGesture {
  const { stretchTo, drop } = beginResize(workspace, node.id);
  return {
    by: { x: 0, y: 0 },
    show: ({ x, y }) =>
      stretchTo({ ...node, width: Math.max(MIN_SIZE, node.width + x), height: Math.max(MIN_SIZE, node.height + y) }),
    end: drop,
  };
}

/** Returns whether the key was an arrow. */
export function pressArrow(workspace: Workspace, { key, altKey, shiftKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const way = DIRECTIONS[key];
  if (!way) return false;
  const { camera, soleSelected, state } = workspace;
  const step = shiftKey ? 40 : 4;
  if (altKey) {
    const next = nextNode(workspace, way);
    if (next) workspace.select(shiftKey ? [...state.selection, next.id] : [next.id]);
    if (next) camera.reveal(next);
  } else if (ctrlKey || metaKey) {
    if (soleSelected && workspace.mayChange(soleSelected)) stroke ??= resizing(workspace, soleSelected);
  } else if (state.selection.size > 0 && workspace.may("node.moved")) {
    stroke ??= moving(workspace);
  } else {
    const { x, y } = camera.centre;
    const far = (shiftKey ? 400 : 80) / camera.view.zoom;
    camera.lookAt({ x: x + way.x * far, y: y + way.y * far }, undefined, 0);
  }
  if (stroke) {
    stroke.by = { x: stroke.by.x + way.x * step, y: stroke.by.y + way.y * step };
    stroke.show(stroke.by);
  }
  return true;
}
