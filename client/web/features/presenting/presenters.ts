import type { Peer } from "../../../sdk/index.ts";
import type { WorkspaceState } from "../../state/state.ts";
import type { Workspace } from "../../state/workspace.ts";

/** Who is presenting. The first load holds this file, and nothing else of presenting. */

export const presenterIn = ({ peers, canvas }: WorkspaceState, actor?: string): Peer | undefined =>
  peers.findLast(
    ({ user, presenting }) => canvas.nodes.has(presenting?.deck ?? "") && (!actor || user.actor === actor),
  );

export const present = (workspace: Workspace, deck: string, slide?: string): void =>
  workspace.set({
    dialog: undefined,
    presentation: { deck, slide, isFromStudio: workspace.state.dialog === "studio" },
  });

export function followPresenter(workspace: Workspace, { user, presenting }: Peer): void {
  if (!presenting) return;
  const presentation = { ...presenting, follows: user.actor, isFromStudio: workspace.state.dialog === "studio" };
  workspace.set({ dialog: undefined, following: undefined, presentation });
}
