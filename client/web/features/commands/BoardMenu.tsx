import type { ReactElement } from "react";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { type MenuState, OpenMenu } from "../../ui/Menu.tsx";
import { itemsFor } from "./CommandButton.tsx";
import { COMMANDS, commandById } from "./commands.ts";

export function BoardMenu({ menu }: { menu: MenuState }): ReactElement {
  const workspace = useWorkspace();
  const sections =
    useCanvas().selection.size > 0
      ? [COMMANDS.Node, COMMANDS.Picture, COMMANDS.Make, COMMANDS.Versions, COMMANDS.Edit]
      : [COMMANDS.Add, COMMANDS.Make, COMMANDS.Edit, ["lay-out", "fit"].map(commandById)];
  return <OpenMenu menu={menu} sections={sections.map((commands) => itemsFor(workspace, commands))} />;
}
