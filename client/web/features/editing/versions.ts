import { versions } from "../../../../projections/canvas/graph.ts";
import { select } from "../../../../projections/editing/commands.ts";
import type { Choice } from "../../../../schema/node.ts";
import type { Node } from "../../../sdk/index.ts";
import type { Workspace } from "../../state/workspace.ts";

export function choose(workspace: Workspace, { id }: Node, choice: Choice | null): void {
  const { canvas } = workspace.state;
  void workspace.propose(choice === "selected" ? select(canvas, id) : [{ type: "node.chosen", data: { id, choice } }]);
}

/** Several selected nodes, or else every version of the one. */
export function candidatesOf({ selected, soleSelected, state }: Workspace): Node[] {
  return (soleSelected ? versions(state.canvas, soleSelected.id) : selected).filter(({ kind }) => kind !== "group");
}
