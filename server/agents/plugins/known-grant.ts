import type { Canvas } from "../../../projections/canvas/canvas.ts";
import type { Narrowing } from "../../../schema/member.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { assertKnownApprovals, isKnownTool } from "./permission.ts";
import type { Registry } from "./registry.ts";

/**
 * Refuses a grant that could not mean what its author wanted: a misspelt tool or node, or an expiry that has passed.
 * What the `present` grant already says may stay, since a node can be deleted after it was granted.
 */
export function assertKnownGrant(
  registry: Registry,
  canvas: Canvas,
  { tools, nodes, expiresAt, approve }: Narrowing = {},
  present: Narrowing = {},
): void {
  assertKnownApprovals(registry, approve);
  const tool = tools?.find((name) => !isKnownTool(registry, name) && !present.tools?.includes(name));
  if (tool) throw new Refused(invalid(`grant.tools: there is no tool "${tool}". The project's manifest lists them.`));
  const node = nodes?.find((id) => !canvas.nodes.has(id) && !present.nodes?.includes(id));
  if (node) throw new Refused(invalid(`grant.nodes: there is no node "${node}" in this project.`));
  if (expiresAt && expiresAt !== present.expiresAt && Date.parse(expiresAt) <= Date.now()) {
    throw new Refused(invalid(`grant.expiresAt: ${expiresAt} is in the past. To end access now, revoke it.`));
  }
}
