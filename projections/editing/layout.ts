import { Graph, layout } from "@dagrejs/dagre";
import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { invalid, Refused } from "../../schema/refusal.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, versions } from "../canvas/graph.ts";
import { type Box, boundsOf, centreOf } from "../values/geometry.ts";
import { move, outermost, withMembers } from "./commands.ts";

/** Layered layout takes seconds beyond this, and blocks whoever runs it. */
const MOST_NODES = 500;
const GAP = 56;
const STAGE_GAP = 120;

type Placed = Box & { id: string };

/** Candidates for one place stand in one column, oldest on top. */
function stacksOf(canvas: Canvas, nodes: Node[]): Placed[][] {
  const waiting = new Set(nodes);
  return nodes.flatMap((node) => {
    if (!waiting.has(node)) return [];
    const candidates = versions(canvas, node.id).filter((version) => waiting.delete(version));
    let y = 0;
    const stack = candidates.map(({ id, width, height }) => {
      y += height + GAP;
      return { id, x: 0, y: y - height - GAP, width, height };
    });
    return [stack];
  });
}

const shifted = (boxes: Placed[], dx: number, dy: number): Placed[] =>
  boxes.map((box) => ({ ...box, x: box.x + dx, y: box.y + dy }));

/** Stages run left to right. Returns the linked stacks as one piece, and each unlinked one as a piece of its own. */
function stage(canvas: Canvas, stacks: Placed[][]): Placed[][] {
  const stackOf = new Map<string, number>();
  for (const [index, stack] of stacks.entries()) {
    const ids = stack.map(({ id }) => id);
    for (const { id } of withMembers(canvas, ids)) stackOf.set(id, index);
  }
  const graph = new Graph().setGraph({ rankdir: "LR", nodesep: GAP, ranksep: STAGE_GAP });
  for (const [id, from] of stackOf) {
    for (const edge of edgesOf(canvas, id)) {
      const to = stackOf.get(edge.to);
      if (edge.from !== id || to === undefined || to === from) continue;
      for (const end of [from, to]) graph.setNode(String(end), boundsOf(stacks[end] ?? []));
      graph.setEdge(String(from), String(to), {});
    }
  }
  if (graph.nodeCount() === 0) return stacks;
  layout(graph);
  const linked = stacks.flatMap((stack, index) => {
    const placed = graph.node(String(index));
    const centre = centreOf(boundsOf(stack));
    return placed ? shifted(stack, placed.x - centre.x, placed.y - centre.y) : [];
  });
  return [linked, ...stacks.filter((_, index) => !graph.hasNode(String(index)))];
}

/** Fills rows, from the origin, into about the shape of a screen. */
function shelve(pieces: Placed[][]): Placed[] {
  const bounds = pieces.map(boundsOf);
  const area = bounds.reduce((sum, { width, height }) => sum + (width + GAP) * (height + GAP), 0);
  const rowWidth = Math.max(Math.sqrt(area * 1.6), ...bounds.map(({ width }) => width));
  let [x, y, rowHeight] = [0, 0, 0];
  return pieces.flatMap((piece) => {
    const box = boundsOf(piece);
    if (x + box.width > rowWidth) [x, y, rowHeight] = [0, y + rowHeight + GAP, 0];
    const placed = shifted(piece, x - box.x, y - box.y);
    x += box.width + GAP;
    rowHeight = Math.max(rowHeight, box.height);
    return placed;
  });
}

/** Arranges the nodes by their edges, from the corner where they now begin. A group moves whole; locked nodes stay. */
export function layOut(canvas: Canvas, ids: Iterable<string>): Draft[] {
  const nodes = outermost(canvas, ids).filter(({ lockedBy }) => !lockedBy);
  if (nodes.length > MOST_NODES) {
    throw new Refused(
      invalid(`Layout takes at most ${MOST_NODES} nodes at once, and these are ${nodes.length}. Select fewer.`),
    );
  }
  const { x, y } = boundsOf(nodes);
  const placed = shifted(shelve(stage(canvas, stacksOf(canvas, nodes))), x, y);
  return move(
    canvas,
    placed.map((box) => [box.id, box]),
  );
}
