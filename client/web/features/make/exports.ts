import { Download } from "lucide-react";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { assetOf } from "../../../../projections/canvas/parts.ts";
import { warningsInBrief } from "../../../../projections/values/warnings.ts";
import type { Manifest } from "../../../../schema/manifest.ts";
import { type Warning, warningsOf } from "../../../../schema/warning.ts";
import type { Node } from "../../../sdk/index.ts";
import type { Command } from "../../state/command.ts";
import type { Workspace } from "../../state/workspace.ts";
import { dismiss, notify } from "../../ui/notices.tsx";
import { saveFile } from "../../ui/transfer.ts";

type ListedFormat = NonNullable<Manifest["formats"]>[number];

/** The manifest's formats for a node, or without one, for the whole project. The built-in ones come first. */
export const formatsFor = ({ offered }: Workspace, node?: Node): ListedFormat[] =>
  (offered.manifest.formats ?? []).filter(({ kinds }) => (node ? kinds.includes(node.kind) : kinds.length === 0));

async function exportAs({ project, state }: Workspace, format: ListedFormat, node?: Node): Promise<Warning[]> {
  const title = node ? nameOf(node).replace(/\.html?$/i, "") : project.canvas.project.name;
  const suffix = `.${format.extension}`;
  const name = title.toLowerCase().endsWith(suffix) ? title : title + suffix;
  notify({ id: "download", text: `Preparing “${name}”…` });
  let warnings: Warning[];
  try {
    const at = state.past?.canvas.seq;
    const response = await project.api.export(project.id, { format: format.name, node: node?.id, at });
    await saveFile(response, name);
    warnings = warningsOf(response);
  } finally {
    dismiss("download");
  }
  notify({ id: "download", text: `Downloaded “${name}”. ${warningsInBrief(warnings)}`.trim() });
  if (format.name === "json-canvas" && [...state.canvas.nodes.values()].some(({ outputs }) => outputs?.length)) {
    notify({ text: "A .canvas file holds no pictures or other files. Export as a zip to include them." });
  }
  return warnings;
}

/** Exports a node in the format of that name, or else in the first of its formats. */
export async function download(workspace: Workspace, node: Node, name?: string): Promise<Warning[]> {
  const format = formatsFor(workspace, node).find((each) => each.name === (name ?? each.name));
  if (!format) throw new Error(`This server has no export format for a ${node.kind} node.`);
  return exportAs(workspace, format, node);
}

/** Saves the file that a node shows, exactly as it is stored. */
export async function downloadFile({ project, state }: Workspace, node: Node): Promise<void> {
  const asset = assetOf(state.canvas, node);
  if (!asset) throw new Error(`The file of “${nameOf(node)}” is not in this project.`);
  await saveFile(await project.api.download(project.id, asset.hash), asset.name ?? nameOf(node));
}

export const exportCommands = (workspace: Workspace, node?: Node): Command[] =>
  formatsFor(workspace, node).map((format) => ({
    id: `export ${format.name}`,
    title: `Export as ${format.title}`,
    icon: Download,
    run: () => exportAs(workspace, format, node),
  }));
