import type { ReactElement } from "react";
import { type Command, type CommandList, isAvailable, perform } from "../../state/command.ts";
import { useWatch, useWorkspace } from "../../state/context.ts";
import type { Workspace } from "../../state/workspace.ts";
import { IconButton } from "../../ui/Button.tsx";
import { formatKeys } from "../../ui/keys.ts";
import type { MenuItem } from "../../ui/popups.tsx";
import { commandById } from "./commands.ts";

export const shortcutOf = ({ keys }: Command): string | undefined => keys?.[0] && formatKeys(keys[0]);

export const itemsFor = (workspace: Workspace, commands: (Command | CommandList)[]): MenuItem[] =>
  commands
    .flatMap((command) => (typeof command === "function" ? command(workspace) : command))
    .filter((command) => isAvailable(workspace, command))
    .map((command) => ({ ...command, shortcut: shortcutOf(command), run: () => perform(workspace, command) }));

interface CommandButtonProps {
  id: string;
  pressed?: boolean;
  /** Show the button disabled, rather than hiding it, while the command is unavailable. */
  stays?: boolean;
  /** Count each of several quick clicks. */
  repeats?: boolean;
}

export function CommandButton({ id, pressed, stays, repeats }: CommandButtonProps): ReactElement | undefined {
  const workspace = useWorkspace();
  const command = commandById(id);
  const offered = useWatch(() => isAvailable(workspace, command));
  if (!offered && !stays) return undefined;
  return (
    <IconButton
      icon={command.icon}
      label={command.title}
      shortcut={shortcutOf(command)}
      aria-pressed={pressed}
      data-repeats={repeats || undefined}
      disabled={!offered}
      onClick={() => perform(workspace, command)}
    />
  );
}
