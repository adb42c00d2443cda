import type { ReactElement } from "react";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import { kindOf } from "../../ui/node-kinds.ts";

const MAX_CHIPS = 6;

/** Some nodes by name. A click goes to one. */
export function NodeChips({ ids }: { ids: Iterable<string> }): ReactElement | undefined {
  const workspace = useWorkspace();
  const nodes = useWatch(({ canvas }) => nodesOf(canvas, ids));
  if (nodes.length === 0) return undefined;
  return (
    <div className="row wrap node-chips">
      {nodes.slice(0, MAX_CHIPS).map((node) => {
        const { icon: Icon } = kindOf(node);
        return (
          <button key={node.id} type="button" className="chip" onClick={() => workspace.goToNode(node.id)}>
            <Icon /> <span className="clipped">{nameOf(node)}</span>
          </button>
        );
      })}
      {nodes.length > MAX_CHIPS && <span className="muted small">and {nodes.length - MAX_CHIPS} more</span>}
    </div>
  );
}
