import { nameOf } from "../../../projections/canvas/naming.ts";
import type { Node } from "../../../schema/node.ts";
import type { NodeProblem } from "../../agents/plugins/extensions.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";

/** What the registered checks find wrong with a node. A problem in one of its parts names that part. */
export async function problemsOf(node: Node, context: ToolContext): Promise<string[]> {
  const found: NodeProblem[] = [];
  for (const check of context.registry.checks.values()) {
    if (check.kinds.includes(node.kind)) found.push(...(await check.run(node, context)));
  }
  return found.map(({ node: id, problem }) =>
    id === node.id ? problem : `"${nameOf(context.node(id))}" (${id}): ${problem}`,
  );
}

export interface Preview {
  hash: string;
  /** What the picture is of, and what was noticed in taking it. */
  caption: string;
}

/** Pictures of a node that is not one itself, stored as assets. */
export async function previewsOf(node: Node, context: ToolContext): Promise<Preview[]> {
  const previews: Preview[] = [];
  for (const previewer of context.registry.previews.values()) {
    if (!previewer.kinds.includes(node.kind)) continue;
    for (const { bytes, caption } of await previewer.run(node, context)) {
      previews.push({ hash: (await context.saveAsset(bytes)).hash, caption });
    }
  }
  return previews;
}
