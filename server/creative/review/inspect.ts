import { distinctWarnings, warningsOn } from "../../../projections/values/warnings.ts";
import type { Node } from "../../../schema/node.ts";
import type { Warning } from "../../../schema/warning.ts";
import { runCheck } from "../../agents/plugins/checks.ts";
import type { NodeProblem, PageView } from "../../agents/plugins/extensions.ts";
import type { ToolContext } from "../../agents/plugins/tool.ts";

/** What the node was made without, and what the registered checks find wrong with it or with its parts. */
export async function warningsAbout(node: Node, context: ToolContext): Promise<Warning[]> {
  const found: NodeProblem[] = [];
  for (const check of context.registry.checks.values()) {
    if (check.kinds.includes(node.kind)) found.push(...(await runCheck(check, node, context)));
  }
  return distinctWarnings([
    ...warningsOn(node),
    ...found.map(({ code = "check", problem, node }) => ({ code, detail: problem, node })),
  ]);
}

export interface Preview {
  hash: string;
  /** What the picture is of, and what was noticed in taking it. */
  caption: string;
}

/** Pictures of a node that is not one itself, stored as assets. */
export async function previewsOf(
  node: Node,
  context: ToolContext,
  parts?: number[],
  view?: PageView,
): Promise<Preview[]> {
  const previews: Preview[] = [];
  for (const previewer of context.registry.previews.values()) {
    if (!previewer.kinds.includes(node.kind)) continue;
    for (const { bytes, caption } of await previewer.run(node, context, parts, view)) {
      previews.push({ hash: (await context.saveAsset(bytes)).hash, caption });
    }
  }
  return previews;
}
