export interface Point {
  x: number;
  y: number;
}

export interface Box extends Point {
  width: number;
  height: number;
}

export const encloses = (outer: Box, inner: Box): boolean =>
  inner.x >= outer.x &&
  inner.y >= outer.y &&
  inner.x + inner.width <= outer.x + outer.width &&
  inner.y + inner.height <= outer.y + outer.height;

export const areaOf = ({ width, height }: Box): number => width * height;

type Placed = Box & { id: string; kind: string };

/** Finds the smallest group among `nodes` that a node lies inside. A group lies only inside larger ones. */
export function groupFinder(nodes: Placed[]): (node: Placed) => string | undefined {
  // Copies of one shape, which are searched many times faster than nodes of every shape.
  const groups = nodes
    .filter(({ kind }) => kind === "group")
    .map(({ id, x, y, width, height }) => ({ id, x, y, width, height }))
    .sort((a, b) => areaOf(a) - areaOf(b));
  return ({ kind, x, y, width, height }) => {
    const box = { id: "", x, y, width, height };
    return groups.find((group) => encloses(group, box) && (kind !== "group" || areaOf(group) > areaOf(box)))?.id;
  };
}

export const overlaps = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

export const centreOf = ({ x, y, width, height }: Box): Point => ({ x: x + width / 2, y: y + height / 2 });

export const padded = ({ x, y, width, height }: Box, margin: number): Box => ({
  x: x - margin,
  y: y - margin,
  width: width + 2 * margin,
  height: height + 2 * margin,
});

/** The smallest box around them all, or an empty one at the origin. */
export function boundsOf(boxes: Iterable<Box>): Box {
  let left = Infinity;
  let top = Infinity;
  let right = -Infinity;
  let bottom = -Infinity;
  for (const { x, y, width, height } of boxes) {
    left = Math.min(left, x);
    top = Math.min(top, y);
    right = Math.max(right, x + width);
    bottom = Math.max(bottom, y + height);
  }
  if (left === Infinity) return { x: 0, y: 0, width: 0, height: 0 };
  return { x: left, y: top, width: right - left, height: bottom - top };
}

/** The first place from `wanted` downwards where it keeps `gap` from every obstacle. */
export function freeSpot(obstacles: Iterable<Box>, wanted: Box, gap = 48): Point {
  const column = [...obstacles].filter((box) => overlaps(padded(box, gap), { ...wanted, y: box.y, height: 1 }));
  let { y } = wanted;
  for (const box of column.sort((a, b) => a.y - b.y)) {
    if (overlaps(padded(box, gap), { ...wanted, y })) y = box.y + box.height + gap;
  }
  return { x: Math.round(wanted.x), y: Math.round(y) };
}

const transposed = ({ x, y, width, height }: Box): Box => ({ x: y, y: x, width: height, height: width });
const flipped = ({ x, y, width, height }: Box): Box => ({ x, y: -y - height, width, height });

/** `wanted` itself if it covers no obstacle. Otherwise the nearest free place straight below, right, above or left of it. */
export function nearestFreeSpot(obstacles: Box[], wanted: Box, gap = 24): Point {
  if (!obstacles.some((box) => overlaps(box, wanted))) return { x: wanted.x, y: wanted.y };
  const below = (boxes: Box[], box: Box): Box => ({ ...box, ...freeSpot(boxes, box, gap) });
  const above = (boxes: Box[], box: Box): Box => flipped(below(boxes.map(flipped), flipped(box)));
  const distance = ({ x, y }: Point): number => Math.hypot(x - wanted.x, y - wanted.y);
  const { x, y } = [below, above]
    .flatMap((search) => [search(obstacles, wanted), transposed(search(obstacles.map(transposed), transposed(wanted)))])
    .reduce((best, spot) => (distance(spot) < distance(best) ? spot : best));
  return { x, y };
}
