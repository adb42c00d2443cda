import type { Node } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, nodesOf } from "../canvas/graph.ts";
import { chosenFor } from "../canvas/parts.ts";
import { type Box, centreOf } from "../values/geometry.ts";
import { outermost, withMembers } from "./commands.ts";

/** In rows from the top, each from left to right. A row need not be exactly level. */
function inReadingOrder<Item extends Box>(items: Item[]): Item[] {
  const rows: [Item, ...Item[]][] = [];
  const isLevel = (a: Box, b: Box): boolean =>
    Math.abs(centreOf(a).y - centreOf(b).y) < Math.max(a.height, b.height) / 2;
  for (const item of items.toSorted((a, b) => centreOf(a).y - centreOf(b).y)) {
    const row = rows.at(-1);
    if (row && isLevel(row[0], item)) row.push(item);
    else rows.push([item]);
  }
  return rows.flatMap((row) => row.sort((a, b) => a.x - b.x));
}

const holdsPictures = ({ kind }: Node): boolean => kind === "image" || kind === "group";

function picturesOf(canvas: Canvas, node: Node): Node[] {
  if (node.kind !== "group") return [node];
  const members = edgesOf(canvas, node.id).filter(({ from, relation }) => from === node.id && relation === "grouping");
  const held = nodesOf(
    canvas,
    members.map(({ to }) => to),
  );
  return inReadingOrder(held.filter(holdsPictures)).flatMap((member) => picturesOf(canvas, member));
}

/**
 * The selected nodes, with each group replaced by its members. Pictures that were picked one by one keep that order. A
 * marquee and "Select all" list nodes oldest first, which nobody chose, so those pictures go by where they lie, as a
 * group's do.
 */
export function inChosenOrder(canvas: Canvas, selection: Iterable<string>): Node[] {
  const ids = new Set(selection);
  const picked = nodesOf(canvas, ids).filter(holdsPictures);
  const oldestFirst = [...canvas.nodes.values()].filter((node) => ids.has(node.id) && holdsPictures(node));
  const isSwept = picked.every(({ id }, index) => id === oldestFirst[index]?.id);
  const ordered = isSwept ? inReadingOrder(outermost(canvas, ids).filter(holdsPictures)) : picked;
  const pictures = ordered.flatMap((node) => picturesOf(canvas, node));
  return [...new Set([...pictures, ...withMembers(canvas, ids)])].filter(({ kind }) => kind !== "group");
}

/** Where a picture is listed along with its selected version, such as a crop of it, that version takes its place. */
export function withoutSuperseded(canvas: Canvas, nodes: Node[]): Node[] {
  const listed = new Set(nodes);
  const standIn = (node: Node): Node => {
    const chosen = node.kind === "image" ? chosenFor(canvas, node) : node;
    return listed.has(chosen) ? chosen : node;
  };
  return [...new Set(nodes.map(standIn))];
}
