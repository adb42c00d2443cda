import * as z from "zod";
import { ClipboardData, copyNodes, extentOf, moveCut, paste } from "../../../../projections/editing/clipboard.ts";
import { deleteNode } from "../../../../projections/editing/drafts.ts";
import { centreOf, type Point } from "../../../../projections/values/geometry.ts";
import type { Asset } from "../../../../schema/asset.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { type Api, newId } from "../../../sdk/index.ts";
import { withRegrouping } from "../../state/drag.ts";
import { withAccess } from "../../state/tokens.ts";
import { reportTakenBack } from "../../state/undo.ts";
import type { Workspace } from "../../state/workspace.ts";
import { safeUrl } from "../../ui/urls.ts";
import { addNode } from "./creating.ts";
import { uncoveredBox } from "./placement.ts";
import { addFiles, assetsArrived } from "./uploads.ts";

/** Who cut which of the copied nodes, and by which proposals. */
const Cut = z.object({ actor: z.string(), proposals: z.array(z.string()), nodes: z.array(z.string()) });
const Copied = ClipboardData.extend({ project: z.string(), cut: Cut.optional() });
type Copied = z.infer<typeof Copied>;

export interface Pasted {
  html: string;
  text: string;
  files: File[];
}

function cutNodes({ project }: Workspace, nodes: string[]): z.infer<typeof Cut> {
  const [proposals, undoStep]: [string[], symbol] = [[], Symbol("cut")];
  for (let start = 0; start < nodes.length; start += LIMITS.proposalEvents) {
    const id = newId();
    proposals.push(id);
    void project.propose(nodes.slice(start, start + LIMITS.proposalEvents).map(deleteNode), { id, undoStep });
  }
  return { actor: project.me.actor, proposals, nodes };
}

/** Pasting what was cut here undoes the cut and moves the nodes, so they keep their author, links and comments. */
function pasteCut(workspace: Workspace, copied: Copied, offset: Point): boolean {
  const { project } = workspace;
  const { cut } = copied;
  const isOwn = cut && copied.project === project.id && cut.actor === project.me.actor;
  if (!isOwn || cut.nodes.some((id) => project.canvas.nodes.has(id))) return false;
  const ids = new Set(cut.nodes);
  const moves = moveCut({ ...copied, nodes: copied.nodes.filter(({ id }) => ids.has(id)) }, offset);
  const undoStep = Symbol("paste");
  void project.propose([], { undoes: cut.proposals, undoStep }).then((receipt) => {
    if (receipt.accepted && receipt.skipped?.length) reportTakenBack("Pasted.", receipt.skipped);
  });
  const drafts = withRegrouping(workspace, moves, ids);
  for (let start = 0; start < drafts.length; start += LIMITS.proposalEvents) {
    void project.propose(drafts.slice(start, start + LIMITS.proposalEvents), { undoStep });
  }
  workspace.select(ids);
  return true;
}

/**
 * Copies the nodes' text for other programs, and the nodes themselves in an attribute of the HTML clipboard data. Then
 * it deletes the nodes in `cutting`.
 */
export function copy(workspace: Workspace, clipboard: DataTransfer, cutting: string[]): void {
  const { canvas, selection } = workspace.state;
  const copied: Copied = { ...copyNodes(canvas, selection), project: workspace.project.id };
  if (cutting.length > 0) copied.cut = cutNodes(workspace, cutting);
  const words = copied.nodes.flatMap(({ text, url, title }) => text || url || title || []).join("\n\n");
  const element = Object.assign(document.createElement("div"), { innerText: words });
  element.dataset.pentimento = JSON.stringify(copied);
  clipboard.setData("text/plain", words);
  clipboard.setData("text/html", element.outerHTML);
}

function copiedIn(html: string): Copied | undefined {
  const element = new DOMParser().parseFromString(html, "text/html").querySelector<HTMLElement>("[data-pentimento]");
  if (!element) return undefined;
  const { data } = Copied.safeParse(JSON.parse(element.dataset.pentimento ?? ""));
  if (!data) throw new Error("These nodes were copied in another version of Pentimento. Reload both tabs.");
  return data;
}

/** Assets belong to one project, so each is downloaded with this browser's access to `from` and uploaded to `to`. */
export async function copyAssets(assets: Asset[], from: string, api: Api, to: string): Promise<void> {
  for (const { hash, name } of assets) {
    const response = await withAccess(from, (source) => source.download(from, hash));
    await api.upload(to, await response.blob(), name);
  }
}

/** Adds copies, moved by `offset` and then off any cards that they would cover. */
export function place(workspace: Workspace, data: ClipboardData, offset: Point): void {
  const extent = extentOf(data);
  const wanted = { ...extent, x: extent.x + offset.x, y: extent.y + offset.y };
  const hasGroup = data.nodes.some(({ kind }) => kind === "group");
  const box = uncoveredBox(workspace, wanted, hasGroup);
  const drafts = paste(data, { x: box.x - extent.x, y: box.y - extent.y }, newId);
  const ids = drafts.flatMap(({ type, data }) => (type === "node.created" ? data.id : []));
  void workspace.propose(withRegrouping(workspace, drafts, ids));
  workspace.select(ids);
  workspace.camera.panTo(box);
}

export async function pasteIn(workspace: Workspace, { html, text, files }: Pasted): Promise<void> {
  const { camera, project } = workspace;
  const at = camera.pointer ?? camera.centre;
  const copied = copiedIn(html);
  if (copied) {
    const missing = copied.assets.filter(({ hash }) => !project.canvas.assets.has(hash));
    await copyAssets(missing, copied.project, project.api, project.id);
    await assetsArrived(project, missing);
    const { x, y } = centreOf(extentOf(copied));
    if (pasteCut(workspace, copied, { x: at.x - x, y: at.y - y })) return;
    place(workspace, copied, { x: at.x - x, y: at.y - y });
  } else if (files.length > 0) await addFiles(workspace, files, at);
  else if (/^https?:\S+$/i.test(text.trim()) && safeUrl(text))
    addNode(workspace, "link", { at, fields: { url: text.trim() } });
  else if (text.trim())
    addNode(workspace, "text", { at, fields: { text: text.replace(/\r\n?/g, "\n").toWellFormed() } });
}

/** For a menu, which has no clipboard event. The browser asks for permission. */
export async function readClipboard(): Promise<Pasted> {
  const [item] = await navigator.clipboard.read();
  const read = async (type: string): Promise<Blob> => (item?.types.includes(type) ? item.getType(type) : new Blob());
  const [html, text, picture] = await Promise.all([read("text/html"), read("text/plain"), read("image/png")]);
  const files = picture.size > 0 ? [new File([picture], "image.png")] : [];
  return { html: await html.text(), text: await text.text(), files };
}
