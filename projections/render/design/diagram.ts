import { Graph, layout } from "@dagrejs/dagre";
import { type Box, boundsOf, centreOf, overlaps, type Point } from "../../values/geometry.ts";
import type { Flowchart } from "./flowchart.ts";
import { type Drawing, extentOf, type Line, type Panel, type Shape, type ShapeSide, type TextStyle } from "./shapes.ts";
import type { Theme } from "./theme.ts";
import { plain, shrink, typeset } from "./typeset.ts";

/** How many times larger than its text each outline must be to contain it. */
const TEXT_INSET: Partial<Record<NonNullable<Panel["outline"]>, number>> = { diamond: 2, ellipse: 1.42, pill: 1.12 };

function pointOn(box: Box, side: ShapeSide): Point {
  const { x, y } = centreOf(box);
  if (side === "left" || side === "right") return { x: side === "left" ? box.x : box.x + box.width, y };
  return { x, y: side === "top" ? box.y : box.y + box.height };
}

const midway = (a: Point, b: Point): Point => ({ x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 });

/** The two corners of a route around the diagram for a backward arrow, or nothing if a box blocks that route. */
function detourOf(source: Box, target: Box, side: ShapeSide, boxes: Box[], margin: number): [Point, Point] | undefined {
  const across = side === "bottom" ? "y" : "x";
  const [start, end] = [pointOn(source, side), pointOn(target, side)];
  const far = Math.max(start[across], end[across]) + margin;
  const corners: [Point, Point] = [
    { ...start, [across]: far },
    { ...end, [across]: far },
  ];
  const stretch = (a: Point, b: Point): Box => boundsOf([a, b].map((point) => ({ ...point, width: 1, height: 1 })));
  const legs = [stretch(start, corners[0]), stretch(...corners), stretch(corners[1], end)];
  const isBlocked = boxes.some((box) => box !== source && box !== target && legs.some((leg) => overlaps(leg, box)));
  return isBlocked ? undefined : corners;
}

function arrange(chart: Flowchart, direction: Flowchart["direction"], size: number, theme: Theme): (Panel | Line)[] {
  const textStyle: TextStyle = { face: theme.body, paint: "ink", align: "center", anchor: "middle" };
  const graph = new Graph({ multigraph: true }).setGraph({
    rankdir: direction,
    nodesep: size * 2.2,
    ranksep: size * 2,
    edgesep: size,
  });
  const ids = new Map([...chart.boxes.keys()].map((key, index) => [key, `box${index}`]));
  const boxes = [...chart.boxes].map(([name, { text, outline }]): Panel => {
    const room = (outline && TEXT_INSET[outline]) ?? 1;
    const set = typeset(plain(text), size * (room > 1.2 ? 7 : 10), size, textStyle);
    const [padX, padY] = room > 1.2 ? [2, 2] : [size * 1.6, size * 1.3];
    const box = {
      x: 0,
      y: 0,
      width: (Math.max(set.width, size * 2.5) + padX) * room,
      height: (set.height + padY) * room,
    };
    return {
      kind: "panel",
      key: ids.get(name),
      ...box,
      outline,
      text: set,
      fill: "surface",
      stroke: outline === "diamond" ? "accent3" : "accent1",
    };
  });
  for (const { key = "", width, height } of boxes) graph.setNode(key, { width, height });
  // Dagre puts the branch that it is given last on the left.
  const arrows = chart.arrows.toReversed().map((arrow, index) => {
    const from = ids.get(arrow.from) ?? "";
    const to = ids.get(arrow.to) ?? "";
    const name = `${index}`;
    const text = typeset(plain(arrow.text), size * 8, Math.max(size - 2, 6), { ...textStyle, paint: "muted" });
    graph.setEdge(from, to, arrow.text ? { width: text.width + 8, height: text.height, labelpos: "c" } : {}, name);
    return { ...arrow, from, to, name, set: text };
  });
  layout(graph);
  const placed = new Map(
    boxes.map((box) => {
      const { x, y } = graph.node(box.key ?? "");
      return [box.key, { ...box, x: x - box.width / 2, y: y - box.height / 2 }];
    }),
  );

  const [ahead, behind, aside]: [ShapeSide, ShapeSide, ShapeSide] =
    direction === "LR" ? ["right", "left", "bottom"] : ["bottom", "top", "right"];
  const axis = direction === "LR" ? "x" : "y";
  const lines: Line[] = [];
  const labels: Panel[] = [];
  for (const { from, to, name, set, text, dashed, arrow } of arrows) {
    const source = placed.get(from);
    const target = placed.get(to);
    const route = graph.edge(from, to, name);
    if (!source || !target) continue;
    const isBack = source[axis] > target[axis];
    const detour = isBack ? detourOf(source, target, aside, [...placed.values()], size * 1.6) : undefined;
    const [leaves, enters] = from === to || detour ? [aside, aside] : isBack ? [behind, ahead] : [ahead, behind];
    const [start, end] = [pointOn(source, leaves), pointOn(target, enters)];
    const bends: Point[] = detour ?? route.points.slice(1, -1);
    // Between neighbouring ranks nothing is in the way, unless a second arrow runs there too.
    const hasWayRound = detourOf(target, source, aside, [...placed.values()], size * 1.6) !== undefined;
    const alone = !arrows.some(
      (other) =>
        other.name !== name &&
        ((other.from === from && other.to === to) || (other.from === to && other.to === from && !hasWayRound)),
    );
    const straight = bends.length <= 1 && alone && from !== to;
    const joins: Line["joins"] = [
      { key: from, side: leaves },
      { key: to, side: enters },
    ];
    lines.push({
      kind: "line",
      points: [start, ...(straight ? [] : bends), end],
      paint: "muted",
      weight: 1.5,
      arrow,
      dashed,
      joins,
    });
    const { x, y } = detour ? midway(...detour) : straight ? midway(start, end) : route;
    const width = set.width + 8;
    if (text)
      labels.push({
        kind: "panel",
        x: x - width / 2,
        y: y - set.height / 2,
        width,
        height: set.height,
        fill: "background",
        text: set,
      });
  }
  return [...lines, ...placed.values(), ...labels];
}

/** A diagram keeps its direction while its text stays easy to read, and otherwise takes the one that fits better. */
export function drawDiagram(chart: Flowchart, box: Box, theme: Theme): Drawing {
  const tried = (direction: Flowchart["direction"]) =>
    shrink(
      [20, 6],
      (size) => {
        const shapes = arrange(chart, direction, size, theme);
        const extent = extentOf(shapes);
        return { shapes, extent, size, load: Math.max(extent.width / box.width, extent.height / box.height) };
      },
      ({ load }) => load <= 1,
    );
  const asked = tried(chart.direction);
  const turned = asked.size >= 13 ? asked : tried(chart.direction === "LR" ? "TB" : "LR");
  const { shapes, extent, load } =
    turned.size / Math.max(turned.load, 1) > asked.size / Math.max(asked.load, 1) + 1 ? turned : asked;
  const [wanted, found] = [centreOf(box), centreOf(extent)];
  const moved = ({ x, y }: Point): Point => ({ x: x + wanted.x - found.x, y: y + wanted.y - found.y });
  return {
    shapes: shapes.map(
      (shape): Shape =>
        shape.kind === "line" ? { ...shape, points: shape.points.map(moved) } : { ...shape, ...moved(shape) },
    ),
    load,
  };
}
