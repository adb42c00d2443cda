import { Captions, Contrast, Crop, FlipHorizontal2, PenLine, RotateCcw, RotateCw } from "lucide-react";
import { assetOf } from "../../../../projections/canvas/parts.ts";
import type { Node } from "../../../sdk/index.ts";
import { type Command, onEach, onOne } from "../../state/command.ts";
import { startTool } from "../../state/runs.ts";
import type { Workspace } from "../../state/workspace.ts";
import { ask } from "../../ui/ask.tsx";

const isPicture = ({ state }: Workspace, node: Node): boolean =>
  node.kind === "image" && assetOf(state.canvas, node)?.width !== undefined;

const mayDraw = (workspace: Workspace): boolean => workspace.may("node.created") && workspace.may("asset.added");

const mayTransform = (workspace: Workspace, node: Node): boolean =>
  isPicture(workspace, node) && workspace.may("run.started") && workspace.may("node.created");

/** Makes a new, selected version of the picture. */
export const transform = (workspace: Workspace, { id }: Node, change: object): Promise<void> =>
  startTool(workspace, "transform_image", { image: id, replaces: id, ...change });

const transforming = (change: object): Pick<Command, "when" | "run"> =>
  onEach(mayTransform, async (workspace, nodes) => {
    for (const node of nodes) await transform(workspace, node, change);
  });

async function editCaption(workspace: Workspace, { id, text: value }: Node): Promise<void> {
  const text = await ask({
    title: "Edit the caption",
    detail: "Galleries show it under the picture, and screen readers read it out.",
    field: { label: "Caption", value, maxLength: 2_000, optional: true },
    action: "Save",
  });
  if (text !== undefined && text !== value) await workspace.propose([{ type: "node.updated", data: { id, text } }]);
}

export const ADD_DRAWING: Command = {
  id: "draw",
  title: "Draw a picture",
  keywords: "pen doodle sketch",
  icon: PenLine,
  keys: ["D"],
  when: mayDraw,
  run: (workspace) => workspace.set({ dialog: "draw" }),
};

export const PICTURE: Command[] = [
  {
    id: "crop",
    title: "Crop",
    keywords: "trim square",
    icon: Crop,
    ...onOne(mayTransform, (workspace) => workspace.set({ dialog: "crop" })),
  },
  {
    id: "mark-up",
    title: "Mark up with a pen",
    keywords: "draw annotate markup",
    icon: PenLine,
    keys: ["Shift+D"],
    ...onOne(
      (workspace, node) => isPicture(workspace, node) && mayDraw(workspace),
      (workspace) => workspace.set({ dialog: "mark-up" }),
    ),
  },
  {
    id: "caption",
    title: "Edit the caption",
    keywords: "alt description",
    icon: Captions,
    ...onOne((workspace, node) => node.kind === "image" && workspace.mayChange(node), editCaption),
  },
  { id: "rotate-right", title: "Rotate right", keywords: "turn", icon: RotateCw, ...transforming({ rotate: 90 }) },
  { id: "rotate-left", title: "Rotate left", keywords: "turn", icon: RotateCcw, ...transforming({ rotate: 270 }) },
  { id: "mirror", title: "Mirror", keywords: "flip", icon: FlipHorizontal2, ...transforming({ mirror: true }) },
  {
    id: "grayscale",
    title: "Make black and white",
    keywords: "greyscale grayscale monochrome b&w",
    icon: Contrast,
    ...transforming({ grayscale: true }),
  },
];
