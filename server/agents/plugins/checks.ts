import type { Node } from "../../../schema/node.ts";
import { messageOf, Refused } from "../../../schema/refusal.ts";
import type { NodeCheck, NodeProblem } from "./extensions.ts";
import { adoptError, type ToolContext, ToolFailure } from "./tool.ts";

/** One step runs many checks, so a check that breaks is named. */
export async function runCheck(check: NodeCheck, node: Node, context: ToolContext): Promise<NodeProblem[]> {
  try {
    return [...(await check.run(node, context))];
  } catch (thrown) {
    const cause = adoptError(thrown);
    if (cause instanceof Refused || cause instanceof ToolFailure || context.signal.aborted) throw cause;
    throw new Error(`The check "${check.name}" broke on node "${node.id}". ${messageOf(cause)}`, { cause });
  }
}
