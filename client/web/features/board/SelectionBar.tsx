import { AlignStartVertical, Ellipsis, Palette, Type } from "lucide-react";
import { type ReactElement, type ReactNode, useLayoutEffect, useRef } from "react";
import { type Box, boundsOf } from "../../../../projections/values/geometry.ts";
import { Relation } from "../../../../schema/edge.ts";
import type { Edge } from "../../../sdk/index.ts";
import { useCanvas, useWatch, useWorkspace } from "../../state/context.ts";
import { IconButton } from "../../ui/Button.tsx";
import { Menu } from "../../ui/Menu.tsx";
import { CommandButton, itemsFor } from "../commands/CommandButton.tsx";
import { COMMANDS } from "../commands/commands.ts";
import { labelEdge, RELATIONS, relate } from "../editing/linking.ts";
import { curveOf } from "./curve.ts";

const MARGIN = 12;
/** The gap between the bar and the selection, which leaves a card's label visible. */
const LIFT = 34;
const TOOLBAR = 76;

/** Floats above a part of the canvas, or below it where there is no room, and stays on screen. */
function Bar({ over, label, children }: { over: Box; label: string; children: ReactNode }): ReactElement {
  const { camera } = useWorkspace();
  const bar = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    if (!bar.current) return undefined;
    const { style, offsetWidth, offsetHeight } = bar.current;
    const place = (): void => {
      const { x, y, zoom, width, height } = camera.view;
      const within = (value: number, limit: number): number => Math.round(Math.max(MARGIN, Math.min(value, limit)));
      const above = over.y * zoom + y - offsetHeight - LIFT * Math.max(zoom, 0.8);
      const top = above >= MARGIN ? above : (over.y + over.height) * zoom + y + LIFT;
      const left = (over.x + over.width / 2) * zoom + x - offsetWidth / 2;
      style.translate = `${within(left, width - offsetWidth - MARGIN)}px ${within(top, height - offsetHeight - TOOLBAR)}px`;
    };
    place();
    return camera.store.subscribe(place);
  });
  return (
    <div ref={bar} className="selection-bar floating" role="toolbar" aria-label={label}>
      {children}
    </div>
  );
}

function EdgeBar({ edge }: { edge: Edge }): ReactElement | undefined {
  const workspace = useWorkspace();
  const { nodes } = workspace.state.canvas;
  const [from, to] = [nodes.get(edge.from), nodes.get(edge.to)];
  if (!from || !to || !workspace.may("edge.updated")) return undefined;
  return (
    <Bar over={{ ...curveOf(edge, from, to).middle, width: 0, height: 0 }} label="Link">
      {Relation.options.map((relation) => (
        <button
          key={relation}
          type="button"
          className="button button-quiet"
          title={RELATIONS[relation].meaning}
          aria-pressed={relation === edge.relation}
          onClick={() => relate(workspace, edge, relation)}
        >
          {RELATIONS[relation].name}
        </button>
      ))}
      <span className="divider" />
      <IconButton icon={Type} label="Label" onClick={() => labelEdge(workspace, edge)} />
      <CommandButton id="delete" />
    </Bar>
  );
}

export function SelectionBar(): ReactElement | undefined {
  const workspace = useWorkspace();
  const { canvas } = useCanvas();
  const { edge, busy } = useWatch(({ edge, ownBoxes, marquee, editing }) => ({
    edge: edge === undefined ? undefined : canvas.edges.get(edge),
    busy: ownBoxes.size > 0 || marquee !== undefined || editing !== undefined,
  }));
  const { selected } = workspace;
  if (edge) return <EdgeBar edge={edge} />;
  if (busy || selected.length === 0) return undefined;
  const menus = [
    { icon: Palette, label: "Colour", sections: [COMMANDS.Colour] },
    { icon: AlignStartVertical, label: "Arrange", sections: [COMMANDS.Arrange] },
    {
      icon: Ellipsis,
      label: "More",
      sections: [COMMANDS.Edit, COMMANDS.Picture, COMMANDS.Versions, COMMANDS.Make, COMMANDS.Node],
    },
  ].map((menu) => ({ ...menu, sections: menu.sections.map((commands) => itemsFor(workspace, commands)) }));
  return (
    <Bar over={boundsOf(selected)} label="Selection">
      {[
        "ask",
        "make",
        "studio",
        "crop",
        "mark-up",
        "caption",
        "download",
        "publish",
        "review-link",
        "rebuild",
        "restore-nodes",
        "bring-back",
        "edit",
        "link",
        "group",
        "branch",
        "compare",
        "unlock",
        "comment",
        "inspect",
      ].map((id) => (
        <CommandButton key={id} id={id} />
      ))}
      {menus.map(
        ({ icon, label, sections }) =>
          sections.flat().length > 0 && (
            <Menu key={label} trigger={<IconButton icon={icon} label={label} />} sections={sections} />
          ),
      )}
    </Bar>
  );
}
