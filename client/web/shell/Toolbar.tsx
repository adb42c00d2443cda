import type { ReactElement } from "react";
import { Minimap } from "../features/board/Minimap.tsx";
import { CommandButton, itemsFor } from "../features/commands/CommandButton.tsx";
import { COMMANDS } from "../features/commands/commands.ts";
import { useView, useWatch, useWorkspace } from "../state/context.ts";
import { Button } from "../ui/Button.tsx";
import { Menu } from "../ui/Menu.tsx";

export function Toolbar(): ReactElement {
  const workspace = useWorkspace();
  const { tool, edits } = useWatch(({ tool }) => ({
    tool,
    edits: workspace.may("node.created") || workspace.may("node.moved"),
  }));
  return (
    <div className="floating" role="toolbar" aria-label="Tools">
      <CommandButton id="select-tool" pressed={tool === "select"} />
      <CommandButton id="hand-tool" pressed={tool === "hand"} />
      {edits && (
        <>
          <span className="divider" />
          {COMMANDS.Add.map(({ id }) => (
            <CommandButton key={id} id={id} />
          ))}
          <CommandButton id="make" />
          <span className="divider" />
          <CommandButton id="undo" repeats stays />
          <CommandButton id="redo" repeats stays />
        </>
      )}
    </div>
  );
}

const ZoomLevel = (): string => useView(({ zoom }) => `${Math.round(zoom * 100)}%`);

export function Navigator(): ReactElement {
  const workspace = useWorkspace();
  useWatch(({ selection }) => selection.size > 0);
  return (
    <div className="floating navigator">
      <Minimap />
      <div className="row">
        <CommandButton id="zoom-out" repeats />
        <Menu
          trigger={
            <Button tone="quiet">
              <span className="visually-hidden">Zoom</span> <ZoomLevel />
            </Button>
          }
          sections={[
            itemsFor(
              workspace,
              COMMANDS.View.filter(({ id }) => !id.endsWith("-tool")),
            ),
          ]}
        />
        <CommandButton id="zoom-in" repeats />
      </div>
    </div>
  );
}
