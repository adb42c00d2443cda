import {
  AlignCenterHorizontal,
  AlignCenterVertical,
  AlignEndHorizontal,
  AlignEndVertical,
  AlignHorizontalDistributeCenter,
  AlignStartHorizontal,
  AlignStartVertical,
  AlignVerticalDistributeCenter,
  Circle,
  CircleOff,
  type LucideProps,
  Network,
} from "lucide-react";
import { forwardRef } from "react";
import { nodesOf } from "../../../../projections/canvas/graph.ts";
import { type Axis, align, distribute } from "../../../../projections/editing/align.ts";
import { boundsOf } from "../../../../projections/values/geometry.ts";
import type { Canvas, Draft } from "../../../sdk/index.ts";
import { type Command, idsOf, onEach } from "../../state/command.ts";
import { withRegrouping } from "../../state/drag.ts";
import type { Workspace } from "../../state/workspace.ts";
import { PRESETS } from "../../ui/node-colors.ts";
import { onDemand } from "../../ui/on-demand.ts";

const arranging = (least: number, arrange: (canvas: Canvas, ids: string[]) => Draft[]): Pick<Command, "when" | "run"> =>
  onEach(
    (workspace) => workspace.may("node.moved"),
    (workspace, nodes) =>
      workspace.propose(withRegrouping(workspace, arrange(workspace.state.canvas, idsOf(nodes)), idsOf(nodes))),
    least,
  );

const aligning = (axis: Axis, at: 0 | 0.5 | 1): Pick<Command, "when" | "run"> =>
  arranging(2, (canvas, ids) => align(canvas, ids, axis, at));

const LAYOUT = onDemand(() => import("../../../../projections/editing/layout.ts"));

async function tidy(workspace: Workspace): Promise<void> {
  const { layOut } = await LAYOUT.load();
  const { canvas, selection } = workspace.state;
  const ids = [...(selection.size > 0 ? selection : canvas.nodes.keys())];
  void workspace.propose(layOut(canvas, ids, workspace.state.me.actor), "Automatic layout");
  workspace.camera.fit(boundsOf(nodesOf(workspace.state.canvas, ids)));
}

export const ARRANGE: Command[] = [
  { id: "align-left", title: "Align left", icon: AlignStartVertical, keys: ["Alt+A"], ...aligning("x", 0) },
  { id: "align-centre", title: "Align centres", icon: AlignCenterVertical, keys: ["Alt+H"], ...aligning("x", 0.5) },
  { id: "align-right", title: "Align right", icon: AlignEndVertical, keys: ["Alt+D"], ...aligning("x", 1) },
  { id: "align-top", title: "Align top", icon: AlignStartHorizontal, keys: ["Alt+W"], ...aligning("y", 0) },
  { id: "align-middle", title: "Align middles", icon: AlignCenterHorizontal, keys: ["Alt+V"], ...aligning("y", 0.5) },
  { id: "align-bottom", title: "Align bottom", icon: AlignEndHorizontal, keys: ["Alt+S"], ...aligning("y", 1) },
  {
    id: "space-across",
    title: "Space evenly across",
    icon: AlignHorizontalDistributeCenter,
    ...arranging(3, (canvas, ids) => distribute(canvas, ids, "x")),
  },
  {
    id: "space-down",
    title: "Space evenly down",
    icon: AlignVerticalDistributeCenter,
    ...arranging(3, (canvas, ids) => distribute(canvas, ids, "y")),
  },
  {
    id: "lay-out",
    title: "Lay out automatically",
    icon: Network,
    keys: ["Shift+A"],
    when: (workspace) =>
      workspace.may("node.moved") &&
      workspace.state.canvas.nodes.size > 1 &&
      (workspace.soleSelected?.kind ?? "group") === "group",
    run: tidy,
  },
];

const colouring = (color: string | null): Pick<Command, "when" | "run"> =>
  onEach(
    (workspace, node) => workspace.mayChange(node),
    (workspace, nodes) => workspace.propose(nodes.map(({ id }) => ({ type: "node.updated", data: { id, color } }))),
  );

export const COLOUR: Command[] = [
  ...Object.entries(PRESETS).map(([color, { name, hex }]) => ({
    id: `colour-${color}`,
    title: name,
    ...colouring(color),
    icon: forwardRef<SVGSVGElement, LucideProps>((props, ref) => (
      <Circle {...props} ref={ref} fill={hex} stroke={hex} />
    )),
  })),
  { id: "colour-none", title: "No colour", icon: CircleOff, ...colouring(null) },
];
