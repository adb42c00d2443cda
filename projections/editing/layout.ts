import type { Draft } from "../../schema/events.ts";
import { ADMINISTRATOR } from "../../schema/member.ts";
import type { Node } from "../../schema/node.ts";
import { invalid, Refused } from "../../schema/refusal.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, versions } from "../canvas/graph.ts";
import { type Box, boundsOf, centreOf } from "../values/geometry.ts";
import { isPermitted, move, outermost, withMembers } from "./commands.ts";
import { layeredCentres } from "./layered.ts";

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
  const links = [...stackOf].flatMap(([id, from]) =>
    edgesOf(canvas, id).flatMap((edge): [number, number][] => {
      const to = stackOf.get(edge.to);
      return edge.from !== id || to === undefined || to === from ? [] : [[from, to]];
    }),
  );
  if (links.length === 0) return stacks;
  const centres = layeredCentres(stacks.map(boundsOf), links, { nodesep: GAP, ranksep: STAGE_GAP });
  const linked = stacks.flatMap((stack, index) => {
    const placed = centres.get(index);
    const centre = centreOf(boundsOf(stack));
    return placed ? shifted(stack, placed.x - centre.x, placed.y - centre.y) : [];
  });
  return [linked, ...stacks.filter((_, index) => !centres.has(index))];
}

/** Fills rows, from the origin, into about the shape of a screen. */
function packRows(pieces: Placed[][]): Placed[] {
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

/** Clears the fixed sides of links whose ends are placed separately, since those sides suited the old positions. */
function releaseSides(canvas: Canvas, nodes: Node[]): Draft[] {
  const movesWith = new Map(nodes.flatMap((node) => withMembers(canvas, [node.id]).map(({ id }) => [id, node])));
  return [...new Set([...movesWith.keys()].flatMap((id) => edgesOf(canvas, id)))]
    .filter(({ from, to, fromSide, toSide }) => (fromSide ?? toSide) && movesWith.get(from) !== movesWith.get(to))
    .map(({ id }) => ({ type: "edge.updated", data: { id, fromSide: null, toSide: null } }));
}

/**
 * Arranges the nodes by their edges, from the corner where they now begin. Siblings keep their order from top to bottom
 * unless another has fewer crossings.
 * A group moves whole; locked nodes stay. Links that `actor` may not change keep their fixed sides.
 */
export function layOut(canvas: Canvas, ids: Iterable<string>, actor = ADMINISTRATOR.actor): Draft[] {
  const nodes = outermost(canvas, ids)
    .filter(({ lockedBy }) => !lockedBy)
    .sort((a, b) => a.y - b.y || a.x - b.x);
  if (nodes.length > MOST_NODES) {
    throw new Refused(
      invalid(`Layout takes at most ${MOST_NODES} nodes at once, and these are ${nodes.length}. Select fewer.`),
    );
  }
  const { x, y } = boundsOf(nodes);
  const placed = shifted(packRows(stage(canvas, stacksOf(canvas, nodes))), x, y);
  return [
    ...move(
      canvas,
      placed.map((box) => [box.id, box]),
    ),
    ...releaseSides(canvas, nodes).filter((draft) => isPermitted(canvas, actor, draft)),
  ];
}
