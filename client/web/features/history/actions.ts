import { bringBack } from "../../../../projections/editing/clipboard.ts";
import type { Activity } from "../../../../projections/history/activity.ts";
import type { ErasureTarget } from "../../../../schema/erasure.ts";
import { connect, newId } from "../../../sdk/index.ts";
import { withAccess } from "../../state/tokens.ts";
import { reportTakenBack } from "../../state/undo.ts";
import type { Workspace } from "../../state/workspace.ts";
import { ask, confirmed } from "../../ui/ask.tsx";
import { counted } from "../../ui/format.tsx";
import { notify } from "../../ui/notices.tsx";
import { onDemand } from "../../ui/on-demand.ts";
import { copyAssets } from "../editing/clipboard.ts";

const erasing = onDemand(() => import("./erase.ts"));

export const erase = async (workspace: Workspace, target: ErasureTarget): Promise<void> =>
  (await erasing.load()).erase(workspace, target);

export async function nameCheckpoint(workspace: Workspace): Promise<void> {
  const seq = workspace.state.past?.canvas.seq;
  const title = seq === undefined ? "Name this moment" : `Name event ${seq}`;
  const name = await ask({ title, field: { label: "Checkpoint" }, action: "Save" });
  if (name) await workspace.propose([{ type: "checkpoint.created", data: { id: newId(), name, seq } }]);
}

/** Makes the canvas, or some nodes of it, as they were. */
export async function restore(
  workspace: Workspace,
  nodes?: string[],
  at = workspace.state.past?.canvas.seq,
): Promise<void> {
  const { project, timeline } = workspace;
  const detail = "Everyone's canvas goes back to this moment. The work since then stays in the history.";
  if (at === undefined) return;
  if (!nodes && !(await confirmed({ title: `Restore the project to event ${at}?`, detail, action: "Restore" }))) return;
  const { proposal, skipped } = project.undoable(await project.api.restore(project.id, { at, nodes }));
  timeline.leave();
  const restored = `Restored ${nodes ? counted(nodes.length, "node") : "the project"} to event ${at}.`;
  reportTakenBack(proposal ? restored : "Nothing was changed.", skipped);
}

/** Without `until`, everything that the actor has done since. */
export async function revert(
  workspace: Workspace,
  stretch: Pick<Activity, "actor" | "after"> & { until?: number },
): Promise<void> {
  const { project, timeline } = workspace;
  const { name } = workspace.person(stretch.actor);
  const span = stretch.until === undefined ? "onwards" : `to event ${stretch.until}`;
  const detail = `This takes back what ${name} did from event ${stretch.after + 1} ${span}. Everyone else's work stays.`;
  if (!(await confirmed({ title: `Revert the work of ${name}?`, detail, action: "Revert" }))) return;
  const { proposal, skipped } = project.undoable(await project.api.revert(project.id, stretch));
  timeline.leave();
  const reverted = `Reverted ${skipped.length > 0 ? "part of " : ""}the work of ${name}.`;
  reportTakenBack(proposal ? reverted : "Nothing of that work was left to revert.", skipped);
}

export async function bringToOrigin({ project, state }: Workspace, ids: string[]): Promise<void> {
  const id = project.canvas.project.forkedFrom?.project;
  if (id === undefined) return;
  const origin = await withAccess(id, ({ url, token }) => connect({ url, token, project: id }));
  try {
    const { name } = origin.canvas.project;
    const { drafts, assets } = bringBack(state.canvas, origin.canvas, ids, newId);
    if (drafts.length === 0) return notify({ text: `“${name}” already has this.` });
    const missing = assets.filter(({ hash }) => !origin.canvas.assets.has(hash));
    await copyAssets(missing, project.id, origin.api, id);
    const receipt = await origin.propose(drafts, { intent: `Brought back from “${project.canvas.project.name}”` });
    if (!receipt.accepted) throw new Error(receipt.detail);
    const count = drafts.filter(({ type }) => type === "node.created").length;
    notify({ text: `Brought ${counted(count, "node")} back to “${name}”.` });
  } finally {
    origin.close();
  }
}
