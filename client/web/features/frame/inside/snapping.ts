import type { Box, Point } from "../../../../../projections/values/geometry.ts";

/** Lines across the frame that a dragged element has snapped to. */
export type SnapLines = Partial<Point>;

const linesOf = ({ x, y, width, height }: Box, axis: keyof Point): number[] =>
  [0, 0.5, 1].map((part) => (axis === "x" ? x + part * width : y + part * height));

/** Adjusts a drag so that a side or the middle meets that of the frame, of a sibling or of where it began. */
export function snapper(element: Element, reach: number): (by: Point) => { by: Point; lines: SnapLines } {
  const start = element.getBoundingClientRect();
  const siblings = [...(element.parentElement?.children ?? [])].map((sibling) => sibling.getBoundingClientRect());
  const targets = [new DOMRect(0, 0, innerWidth, innerHeight), ...siblings.filter(({ width }) => width > 0)];
  const nearest = (axis: keyof Point, by: number): { line?: number; by: number } =>
    targets
      .flatMap((target) => linesOf(target, axis))
      .flatMap((line) => linesOf(start, axis).map((own) => ({ line, by: line - own })))
      .filter((snapped) => Math.abs(snapped.by - by) <= reach)
      .sort((a, b) => Math.abs(a.by - by) - Math.abs(b.by - by))[0] ?? { by };
  return (by) => {
    const [across, down] = [nearest("x", by.x), nearest("y", by.y)];
    return { by: { x: across.by, y: down.by }, lines: { x: across.line, y: down.line } };
  };
}
