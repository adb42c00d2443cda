import type { ReactElement } from "react";
import { useCanvas, useWorkspace } from "../../state/context.ts";
import { MenuPopup } from "../../ui/Menu.tsx";
import { itemsFor } from "./CommandButton.tsx";
import { COMMANDS, commandById } from "./commands.ts";

export function BoardMenu(): ReactElement {
  const workspace = useWorkspace();
  const sections =
    useCanvas().selection.size > 0
      ? [COMMANDS.Node, COMMANDS.Make, COMMANDS.Versions, COMMANDS.Edit]
      : [COMMANDS.Add, COMMANDS.Make, COMMANDS.Edit, ["lay-out", "fit"].map(commandById)];
  return <MenuPopup sections={sections.map((commands) => itemsFor(workspace, commands))} />;
}
