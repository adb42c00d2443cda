import * as z from "zod";
import { Asset } from "../../schema/asset.ts";
import { EdgeCreated } from "../../schema/edge.ts";
import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { DEFAULT_SIZE, NodeCreated } from "../../schema/node.ts";
import type { Canvas } from "../canvas/canvas.ts";
import { edgesOf, nodesOf, upstream, versions } from "../canvas/graph.ts";
import { READ_BY_CONSUMERS } from "../canvas/readings.ts";
import { isSame } from "../values/equality.ts";
import { type Box, boundsOf, freeSpot, type Point } from "../values/geometry.ts";
import { connect, type NewId, obstaclesOn, withMembers } from "./commands.ts";
import { copyOf, edgeCreationOf } from "./drafts.ts";

/** Copied nodes, with the edges among them and the assets that they show. */
export const ClipboardData = z.object({
  nodes: z.array(NodeCreated),
  edges: z.array(EdgeCreated),
  assets: z.array(Asset),
});
export type ClipboardData = z.infer<typeof ClipboardData>;

const assetsOf = (canvas: Canvas, nodes: Node[]): Asset[] =>
  [...new Set(nodes.flatMap(({ outputs = [] }) => outputs))].flatMap((hash) => canvas.assets.get(hash) ?? []);

/** `readAt` counts events of one log, so it means nothing in another. */
function portable(node: Node): ClipboardData["nodes"][number] {
  const { readAt: _readAt, ...creation } = copyOf(node);
  return creation;
}

export function copyNodes(canvas: Canvas, ids: Iterable<string>): ClipboardData {
  const nodes = withMembers(canvas, ids);
  const inside = new Set(nodes.map(({ id }) => id));
  const edges = nodes.flatMap(({ id }) => edgesOf(canvas, id).filter(({ from, to }) => from === id && inside.has(to)));
  return { nodes: nodes.map(portable), edges: edges.map(edgeCreationOf), assets: assetsOf(canvas, nodes) };
}

export const extentOf = ({ nodes }: ClipboardData): Box =>
  boundsOf(nodes.map((node) => ({ ...DEFAULT_SIZE[node.kind], ...node })));

/** Copies under new ids, moved by `offset`. */
export function paste({ nodes, edges }: ClipboardData, offset: Point, newId: NewId): Draft[] {
  const ids = new Map(nodes.map(({ id }) => [id, newId()]));
  const renamed = (id: string): string => ids.get(id) ?? id;
  return [
    ...nodes.map((node): Draft => {
      const place = { x: Math.round(node.x + offset.x), y: Math.round(node.y + offset.y) };
      return { type: "node.created", data: { ...node, id: renamed(node.id), ...place } };
    }),
    ...edges.map(
      (edge): Draft => ({
        type: "edge.created",
        data: { ...edge, id: newId(), from: renamed(edge.from), to: renamed(edge.to) },
      }),
    ),
  ];
}

/** The moves that put cut nodes at their new place, once the cut is undone. They then keep their links and comments. */
export const moveCut = ({ nodes }: ClipboardData, offset: Point): Draft[] =>
  nodes.map(({ id, x, y }) => ({
    type: "node.moved",
    data: { id, x: Math.round(x + offset.x), y: Math.round(y + offset.y) },
  }));

const BROUGHT_BACK = [...READ_BY_CONSUMERS, "color"] as const;

/**
 * Brings nodes of a fork to the project that it came from, and overwrites nothing there. A node that the origin lacks
 * comes with the earlier versions that it lacks too. One that it has, with other content, arrives as a new version,
 * unless one of its versions there already has that content.
 */
export function bringBack(
  fork: Canvas,
  origin: Canvas,
  ids: string[],
  newId: NewId,
): { drafts: Draft[]; assets: Asset[] } {
  const chosen = withMembers(fork, ids);
  const ancestors = nodesOf(
    fork,
    chosen.flatMap(({ id }) => upstream(fork, id, ["lineage"])),
  );
  const added = [...new Set([...ancestors, ...chosen])].filter(({ id }) => !origin.nodes.has(id));
  const revised = chosen.flatMap((node) => {
    const old = origin.nodes.get(node.id);
    const isThere = (version: Node): boolean => BROUGHT_BACK.every((field) => isSame(version[field], node[field]));
    return old && !versions(origin, old.id).some(isThere) ? [{ node, old, id: newId() }] : [];
  });
  const arriving = new Map([
    ...added.map(({ id }) => [id, id] as const),
    ...revised.map(({ node, id }) => [node.id, id] as const),
  ]);
  const there = (id: string): string | undefined => arriving.get(id) ?? origin.nodes.get(id)?.id;

  const taken = obstaclesOn(origin);
  const creations = [...added, ...revised.map(({ node }) => node)].map((node): Draft => {
    const place = node.kind === "group" ? {} : freeSpot(taken, node, 24);
    if (node.kind !== "group") taken.push({ ...node, ...place });
    return { type: "node.created", data: { ...portable(node), id: there(node.id) ?? node.id, ...place } };
  });
  const inputs = [...arriving].flatMap(([id, to]) =>
    edgesOf(fork, id).flatMap((edge): Draft[] => {
      const from = there(edge.from);
      if (edge.to !== id || from === undefined || (id !== to && edge.relation === "lineage")) return [];
      return [{ type: "edge.created", data: { ...edgeCreationOf(edge), id: newId(), from, to } }];
    }),
  );
  const lineage = revised.map(({ old, id }) => connect(newId(), old.id, id, "lineage"));
  return { drafts: [...creations, ...lineage, ...inputs], assets: assetsOf(fork, nodesOf(fork, arriving.keys())) };
}
