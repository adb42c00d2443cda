import { type Box, encloses, nearestFreeSpot } from "../../../../projections/values/geometry.ts";
import type { Workspace } from "../../state/workspace.ts";

/**
 * Moves a box for new content off any card or upload that it would cover. Content that has a group in it also avoids
 * other groups, unless it lies wholly inside them.
 */
export function uncoveredBox({ state }: Workspace, wanted: Box, hasGroup = false): Box {
  const nodes = [...state.canvas.nodes.values()].filter(
    (node) => node.kind !== "group" || (hasGroup && (!encloses(node, wanted) || encloses(wanted, node))),
  );
  return { ...wanted, ...nearestFreeSpot([...nodes, ...state.uploads.map(({ box }) => box)], wanted) };
}
