import { Brush, Clapperboard, Download, Hammer, RefreshCw, Repeat2 } from "lucide-react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import type { NodeKind } from "../../../../schema/node.ts";
import type { Node } from "../../../sdk/index.ts";
import { type Command, onOne } from "../../state/command.ts";
import type { Workspace } from "../../state/workspace.ts";
import { notify } from "../../ui/notices.tsx";
import { saveFile } from "../../ui/transfer.ts";

/** The export format of each kind of node that opens in a studio. */

const FORMATS: Partial<Record<NodeKind, [format: string, extension: string]>> = {
  deck: ["pptx", "pptx"],
  slide: ["pptx", "pptx"],
  page: ["site", "zip"],
  video: ["mp4", "mp4"],
};

const isDeliverable = ({ state }: Workspace, { kind, outputs }: Node): boolean =>
  kind === "video" ? state.canvas.assets.get(outputs?.[0] ?? "")?.type === "video/mp4" : kind in FORMATS;

export async function download({ project, state }: Workspace, node: Node): Promise<void> {
  const [format = "", extension] = FORMATS[node.kind] ?? [];
  const name = `${nameOf(node).replace(/\.(mp4|html?)$/i, "")}.${extension}`;
  notify({ id: "download", text: `Preparing “${name}”…` });
  await saveFile(await project.api.export(project.id, { format, node: node.id, at: state.past?.canvas.seq }), name);
  notify({ id: "download", text: `Downloaded “${name}”.` });
}

const mayRun = (workspace: Workspace): boolean => workspace.may("run.started") && workspace.may("node.created");

export const MAKE: Command[] = [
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
      (_, { kind, outputs }) => kind in FORMATS && (kind !== "video" || outputs !== undefined),
      (workspace) => workspace.set({ dialog: "studio" }),
    ),
  },
  { id: "download", title: "Download as a file", icon: Download, ...onOne(isDeliverable, download) },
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
