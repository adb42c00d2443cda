import type { Payload } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { selectedAmong, versions } from "../canvas/graph.ts";

const selectedWith = (canvas: Canvas, id: string): Node[] =>
  versions(canvas, id).filter(({ choice }) => choice === "selected");

/** Spares the search when a lineage edge only adds a new version, as nearly all do. */
const mayBringSelection = (canvas: Canvas, id: string): boolean =>
  canvas.nodes.get(id)?.choice === "selected" ||
  (canvas.links.get(id) ?? []).some((link) => canvas.edges.get(link)?.relation === "lineage");

function lineageAddedBy(canvas: Canvas, { type, data }: Payload): string[] | undefined {
  if (type !== "edge.created" && type !== "edge.restored" && type !== "edge.updated") return undefined;
  const edge = type === "edge.updated" ? canvas.edges.get(data.id) : data;
  return edge && data.relation === "lineage" ? [edge.to, edge.from] : undefined;
}

/** The versions that must be deselected before this change, so that no two versions of a node are both selected. */
export function displacedBy(canvas: Canvas, payload: Payload): Node[] {
  const { type, data } = payload;
  if (type === "node.chosen") {
    return data.choice === "selected" ? selectedWith(canvas, data.id).filter(({ id }) => id !== data.id) : [];
  }
  const ends = lineageAddedBy(canvas, payload);
  if (!ends?.every((id) => mayBringSelection(canvas, id))) return [];
  const selected = [...new Set(ends.flatMap((id) => selectedWith(canvas, id)))];
  const latest = selectedAmong(selected);
  return selected.filter((node) => node !== latest);
}
