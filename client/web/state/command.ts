import type { LucideIcon } from "lucide-react";
import type { Node } from "../../sdk/index.ts";
import { attempt } from "../ui/notices.tsx";
import type { Workspace } from "./workspace.ts";

/** A user action. The palette, the menus, the shortcuts and the help sheet are all built from these. */
export interface Command {
  id: string;
  title: string;
  /** Other words by which the palette finds it. */
  keywords?: string;
  icon: LucideIcon;
  /** Such as "Mod+Shift+Z". The first is the one that is shown. */
  keys?: string[];
  /** The browser acts on the keys itself, with a clipboard event. */
  native?: boolean;
  when?(workspace: Workspace): boolean;
  run(workspace: Workspace): unknown;
}

/** Commands that depend on what the server offers. They have no keys. */
export type CommandList = (workspace: Workspace) => Command[];

export const isAvailable = (workspace: Workspace, { when }: Command): boolean => when?.(workspace) ?? true;

export const perform = (workspace: Workspace, command: Command): void => void attempt(() => command.run(workspace));

/** The `when` and `run` of a command for exactly one selected node. */
export const onOne = (
  when: (workspace: Workspace, node: Node) => boolean,
  run: (workspace: Workspace, node: Node) => unknown,
): Pick<Command, "when" | "run"> => ({
  when: (workspace) => workspace.soleSelected !== undefined && when(workspace, workspace.soleSelected),
  run: (workspace) => workspace.soleSelected && run(workspace, workspace.soleSelected),
});

/** The `when` and `run` of a command for every selected node that passes `suits`. */
export function onEach(
  suits: (workspace: Workspace, node: Node) => boolean,
  run: (workspace: Workspace, nodes: Node[]) => unknown,
  least = 1,
): Pick<Command, "when" | "run"> {
  const suited = (workspace: Workspace): Node[] => workspace.selected.filter((node) => suits(workspace, node));
  return {
    when: (workspace) => suited(workspace).length >= least,
    run: (workspace) => run(workspace, suited(workspace)),
  };
}

export const idsOf = (nodes: { id: string }[]): string[] => nodes.map(({ id }) => id);
