import type { CanvasThumbnail } from "../../schema/api.ts";
import { areaOf, centreOf } from "../values/geometry.ts";
import type { Canvas } from "./canvas.ts";
import { nameOf } from "./naming.ts";

const MOST_NODES = 300;
const MOST_PICTURES = 16;

/** A preview of a canvas: its largest nodes and the edges between them, bounded in size. */
export function thumbnailOf(canvas: Canvas): CanvasThumbnail {
  const largest = [...canvas.nodes.values()].sort((a, b) => areaOf(b) - areaOf(a)).slice(0, MOST_NODES);
  const pictured = new Set(
    largest.filter(({ kind, outputs }) => kind === "image" && outputs?.length).slice(0, MOST_PICTURES),
  );
  const centres = new Map(largest.map((node) => [node.id, centreOf(node)]));
  const lines = [...canvas.edges.values()].flatMap((edge) => {
    const [from, to] = [centres.get(edge.from), centres.get(edge.to)];
    return from && to && edge.relation !== "grouping" ? [{ from, to }] : [];
  });
  return {
    nodes: largest.map((node) => {
      const { id, kind, x, y, width, height, color } = node;
      const picture = pictured.has(node) ? node.outputs?.[0] : undefined;
      return { id, kind, x, y, width, height, color, name: nameOf(node), picture };
    }),
    lines: lines.slice(0, MOST_NODES),
  };
}
