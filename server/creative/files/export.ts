import { openAsBlob } from "node:fs";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf, chosenFor } from "../../../projections/canvas/parts.ts";
import { isCut } from "../../../projections/render/film/cut.ts";
import { homeOf } from "../../../projections/render/site/site.ts";
import type { Node, NodeKind } from "../../../schema/node.ts";
import { conflict, invalid, notFound, Refused } from "../../../schema/refusal.ts";
import type { AssetFiles } from "../../core/assets/files.ts";
import type { Contents } from "../../core/projects/lifecycle.ts";
import { readJsonCanvas } from "../json-canvas/read.ts";
import { writeJsonCanvas } from "../json-canvas/write.ts";
import { DELIVERABLES } from "./deliverables.ts";

/** Readers throw `Refused`, naming the place in the file. */
export const IMPORTS = {
  "json-canvas": readJsonCanvas,
} satisfies Record<string, (file: Uint8Array) => Promise<Contents>>;

interface Wanted {
  canvas: Canvas;
  files: AssetFiles;
  node?: string;
  signal: AbortSignal;
}

type Export = (wanted: Wanted) => Promise<{ name: string; type: string; body: BodyInit }>;

/** Without an id, the only whole of that kind is meant: a cut before its clips, and a site by its home page. */
function subjectOf({ canvas, node: id }: Wanted, kind: NodeKind): Node {
  if (id !== undefined) {
    const node = canvas.nodes.get(id);
    if (!node) throw new Refused(notFound(`There is no node "${id}" at event ${canvas.seq}.`));
    return node;
  }
  const all = [...canvas.nodes.values()].filter((node) => node.kind === kind && chosenFor(canvas, node) === node);
  const wholes = all.filter((node) => (kind === "page" ? homeOf(canvas, node) === node : isCut(node)));
  const found = wholes.length > 0 ? wholes : all;
  if (found[0] && found.length === 1) return found[0];
  const ids = found.slice(0, 10).map((node) => `${node.id} (${nameOf(node)})`);
  throw new Refused(
    invalid(
      found.length > 0
        ? `node: name the ${kind} to export, such as ${ids.join(", ")}.`
        : `The project has no ${kind} to export.`,
    ),
  );
}

const assembled =
  (format: keyof typeof DELIVERABLES, kind: NodeKind): Export =>
  async (wanted) => {
    const { extension, type, gather, write } = DELIVERABLES[format];
    const node = subjectOf(wanted, kind);
    const bytes = await write(gather(wanted.canvas, node).source, wanted.files, wanted.signal);
    return { name: `${nameOf(node)}.${extension}`, type, body: Buffer.from(bytes) };
  };

const mp4: Export = async (wanted) => {
  const node = subjectOf(wanted, "video");
  const asset = assetOf(wanted.canvas, node);
  if (node.kind !== "video") throw new Refused(invalid(`"${nameOf(node)}" is a ${node.kind} node, and not a video.`));
  if (!asset)
    throw new Refused(conflict(`"${nameOf(node)}" has no film yet: it is ${node.status}. ${node.error ?? ""}`.trim()));
  if (asset.type !== "video/mp4")
    throw new Refused(invalid(`"${nameOf(node)}" is ${asset.type}. The tool cut_film makes an MP4 of it.`));
  return {
    name: `${nameOf(node).replace(/\.mp4$/i, "")}.mp4`,
    type: asset.type,
    body: await openAsBlob(await wanted.files.pathOf(asset.hash)),
  };
};

export const EXPORTS = {
  "json-canvas": async ({ canvas }) => ({
    name: `${canvas.project.name}.canvas`,
    type: "application/json",
    body: await writeJsonCanvas(canvas),
  }),
  pptx: assembled("pptx", "deck"),
  site: assembled("site", "page"),
  mp4,
} satisfies Record<string, Export>;
