import type { Draft } from "../../schema/events.ts";
import type { Node } from "../../schema/node.ts";
import { type Canvas, overlayOn } from "../canvas/canvas.ts";
import { madeBy } from "../canvas/rebuild.ts";
import { deleteEdge, deleteNode, recreateEdge, recreateNode, resetNode } from "../editing/drafts.ts";
import { applyAllowed } from "../rules/decide.ts";
import { type Difference, diff } from "./diff.ts";

function restoreNode({ id, before: now, after, fields }: Difference<Node>): Draft[] {
  // The step that was making it then has ended, and nothing would ever finish it.
  const isAbandoned = after?.status === "running" && madeBy(after) && now?.status !== "running";
  const then: Node | undefined = isAbandoned ? { ...after, status: "planned" } : after;
  if (!now) return then ? recreateNode(then) : [];
  const unlock: Draft[] = now.lockedBy ? [{ type: "node.unlocked", data: { id } }] : [];
  if (!then || then.kind !== now.kind) return [...unlock, deleteNode(id), ...(then ? recreateNode(then) : [])];
  const reset = fields.filter((field) => field !== "lockedBy");
  return [...unlock, ...resetNode(then, then.lockedBy ? [...reset, "lockedBy"] : reset)];
}

/**
 * Drafts that make the canvas as it was in `past`. With `only`, just those nodes go back, and they regain the edges
 * that they have lost where those still fit. Comments, checkpoints and members are never rolled back.
 */
export function restore(canvas: Canvas, past: Canvas, only?: ReadonlySet<string>): Draft[] {
  const overlay = overlayOn(canvas);
  const { nodes, edges } = diff(canvas, past);
  const unlinks = only ? [] : edges.filter(({ before }) => before).map(({ id }) => deleteEdge(id));
  const resets = nodes.filter(({ id }) => only?.has(id) ?? true).flatMap(restoreNode);
  const links = [...past.edges.values()].filter(({ from, to }) => !only || only.has(from) || only.has(to));
  return applyAllowed(overlay, [...unlinks, ...resets, ...links.map(recreateEdge)], "");
}
