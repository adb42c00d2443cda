import svgpath from "svgpath";
import { type Box, boundsOf, type Point } from "../../values/geometry.ts";
import type { PathStep } from "./shapes.ts";

export const boundsOfPoints = (points: Point[]): Box =>
  boundsOf(points.map((point) => ({ ...point, width: 0, height: 0 })));

/** Reads SVG path data into moves, lines and cubic curves. */
export function readPath(data: string, transform = ""): PathStep[] {
  const steps: PathStep[] = [];
  svgpath(data)
    .transform(transform)
    .abs()
    .unshort()
    .unarc()
    .iterate(([command, ...numbers], _, x, y) => {
      const [first = 0] = numbers;
      const points = numbers.flatMap((value, index) => (index % 2 ? { x: numbers[index - 1] ?? 0, y: value } : []));
      const [control = { x, y }, end = control] = points;
      const toward = (from: Point): Point => ({ x: (from.x + 2 * control.x) / 3, y: (from.y + 2 * control.y) / 3 });
      if (command === "H" || command === "V")
        steps.push({ command: "line", points: [command === "H" ? { x: first, y } : { x, y: first }] });
      else if (command === "Q") steps.push({ command: "curve", points: [toward({ x, y }), toward(end), end] });
      else
        steps.push({
          command: command === "M" ? "move" : command === "L" ? "line" : command === "C" ? "curve" : "close",
          points,
        });
    });
  return steps;
}
