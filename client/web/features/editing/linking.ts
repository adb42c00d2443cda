import { edgesOf } from "../../../../projections/canvas/graph.ts";
import { connect } from "../../../../projections/editing/commands.ts";
import type { Relation } from "../../../../schema/edge.ts";
import { type Edge, newId } from "../../../sdk/index.ts";
import type { Workspace } from "../../state/workspace.ts";
import { ask } from "../../ui/ask.tsx";

export const RELATIONS: Record<Relation, { name: string; meaning: string }> = {
  reference: { name: "Reference", meaning: "The source informs the target" },
  dependency: { name: "Dependency", meaning: "The target is made from the source, and goes stale when that changes" },
  lineage: { name: "Version", meaning: "The target is a later version of the source" },
  grouping: { name: "Member", meaning: "The target belongs to the source" },
  continuation: { name: "Next", meaning: "The target follows the source" },
};

/** Links two nodes and selects the link, which offers its relations. */
export function link(workspace: Workspace, from: string, to: string): void {
  const known = edgesOf(workspace.state.canvas, from).find((edge) => edge.to === to && edge.relation === "reference");
  const edge = known?.id ?? newId();
  if (!known) void workspace.propose([connect(edge, from, to, "reference")]);
  workspace.set({ selection: new Set(), edge });
}

export function relate(workspace: Workspace, edge: Edge, relation: Relation): void {
  if (relation !== edge.relation) void workspace.propose([{ type: "edge.updated", data: { id: edge.id, relation } }]);
}

export async function labelEdge(workspace: Workspace, { id, label: value }: Edge): Promise<void> {
  const label = await ask({
    title: "Label the link",
    field: { label: "Label", value, optional: true },
    action: "Save",
  });
  if (label !== undefined) await workspace.propose([{ type: "edge.updated", data: { id, label: label || null } }]);
}
