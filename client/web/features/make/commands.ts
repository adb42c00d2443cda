import { Brush, Clapperboard, Download, Hammer, Presentation, RefreshCw, Repeat2 } from "lucide-react";
import { isBrand } from "../../../../projections/canvas/parts.ts";
import type { NodeKind } from "../../../../schema/node.ts";
import type { Node } from "../../../sdk/index.ts";
import { type Command, type CommandList, onOne } from "../../state/command.ts";
import type { Workspace } from "../../state/workspace.ts";
import { present } from "../presenting/presenters.ts";
import { download, downloadFile, exportCommands, formatsFor } from "./exports.ts";

const HAVE_STUDIOS: NodeKind[] = ["deck", "slide", "page", "video"];

const isDeliverable = (workspace: Workspace, node: Node): boolean =>
  node.kind === "video"
    ? workspace.state.canvas.assets.get(node.outputs?.[0] ?? "")?.type === "video/mp4"
    : formatsFor(workspace, node).length > 0;

const isPicture = ({ kind, outputs }: Node): boolean => kind === "image" && Boolean(outputs?.length);

const mayRun = (workspace: Workspace): boolean => workspace.may("run.started") && workspace.may("node.created");

export const MAKE: (Command | CommandList)[] = [
  {
    id: "make",
    title: "Make with a template or a tool",
    icon: Hammer,
    keys: ["M"],
    when: mayRun,
    run: (workspace) => workspace.set({ dialog: "make" }),
  },
  {
    id: "studio",
    title: "Open in the studio",
    icon: Clapperboard,
    keys: ["Shift+S"],
    ...onOne(
      (_, node) =>
        isBrand(node) || (HAVE_STUDIOS.includes(node.kind) && (node.kind !== "video" || node.outputs !== undefined)),
      (workspace) => workspace.set({ dialog: "studio" }),
    ),
  },
  {
    id: "present",
    title: "Present",
    icon: Presentation,
    ...onOne(
      (_, { kind }) => kind === "deck",
      (workspace, { id }) => present(workspace, id),
    ),
  },
  {
    id: "download",
    title: "Download as a file",
    icon: Download,
    ...onOne(
      (workspace, node) => isPicture(node) || isDeliverable(workspace, node),
      (workspace, node) => (isPicture(node) ? downloadFile : download)(workspace, node),
    ),
  },
  (workspace) => (workspace.soleSelected ? exportCommands(workspace, workspace.soleSelected) : []),
  {
    id: "remake",
    title: "Make again with changes",
    icon: Repeat2,
    ...onOne(
      (workspace, { params }) => mayRun(workspace) && params?.made !== undefined,
      (workspace) => workspace.set({ dialog: "remake" }),
    ),
  },
  {
    id: "mask",
    title: "Paint a mask and edit",
    icon: Brush,
    ...onOne(
      (workspace, { kind, outputs }) => mayRun(workspace) && kind === "image" && outputs !== undefined,
      (workspace) => workspace.set({ dialog: "mask" }),
    ),
  },
  {
    id: "rebuild",
    title: "Rebuild what is stale",
    icon: RefreshCw,
    keys: ["R"],
    when: (workspace) => mayRun(workspace) && workspace.state.stale.size > 0,
    run: (workspace) => workspace.set({ dialog: "rebuild" }),
  },
];
