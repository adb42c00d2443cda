import { Graph, layout } from "@dagrejs/dagre";
import type { Box, Point } from "../values/geometry.ts";

/** The indices of a link's source and target. */
type Pair = [from: number, to: number];
type Centres = Map<number, Point>;

/** Which side of the line from `a` to `b` the point `c` is on, as a sign. */
const sideOf = (a: Point, b: Point, c: Point): number => (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);

function countCrossings(centres: Centres, links: Pair[]): number {
  const origin = { x: 0, y: 0 };
  const lines = links.map(([from, to]) => [centres.get(from) ?? origin, centres.get(to) ?? origin] as const);
  let count = 0;
  for (const [a, b] of lines) {
    for (const [c, d] of lines)
      if (sideOf(a, b, c) * sideOf(a, b, d) < 0 && sideOf(c, d, a) * sideOf(c, d, b) < 0) count++;
  }
  return count / 2;
}

/** Dagre's crossing reduction often turns a drawing upside down. This turns it back if most of a column's pairs are. */
function upright(centres: Centres): Centres {
  let agreement = 0;
  for (const [i, a] of centres) {
    for (const [j, b] of centres) if (a.x === b.x) agreement += Math.sign((i - j) * (a.y - b.y));
  }
  return agreement >= 0 ? centres : new Map([...centres].map(([index, { x, y }]) => [index, { x, y: -y }]));
}

/**
 * The centres of the linked boxes, by index, in columns from left to right. Siblings are in the order of their indices
 * from top to bottom, unless another order has fewer crossings.
 */
export function layeredCentres(boxes: Box[], links: Pair[], gaps: { nodesep: number; ranksep: number }): Centres {
  const sorted = links.toSorted((a, b) => a[0] - b[0] || a[1] - b[1]);
  const linked = [...new Set(sorted.flat())];
  function run(keepOrder: boolean): Centres {
    const graph = new Graph().setGraph({ rankdir: "LR", ...gaps });
    for (const index of linked) graph.setNode(String(index), { ...boxes[index] });
    for (const [from, to] of sorted) graph.setEdge(String(from), String(to), {});
    layout(graph, { disableOptimalOrderHeuristic: keepOrder });
    return new Map(linked.map((index) => [index, graph.node(String(index))]));
  }
  const ordered = run(true);
  const crossings = countCrossings(ordered, sorted);
  if (crossings === 0) return ordered;
  const reduced = run(false);
  return countCrossings(reduced, sorted) < crossings ? upright(reduced) : ordered;
}
