import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf, isBrand } from "../../../projections/canvas/parts.ts";
import type { Node } from "../../../schema/node.ts";
import { conflict, Refused } from "../../../schema/refusal.ts";
import type { StoredFiles } from "../../agents/plugins/extensions.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";
import { adviceOn } from "../../platform/programs.ts";
import type { MakerSlot, Source } from "../makers/slots.ts";
import type { MediaFile, WorkFolder } from "./ffmpeg.ts";
import { openVideo, type VideoFile } from "./probe.ts";

export const FILM_CARD = { width: 400, height: 225 };

export const lacksFfmpeg = ({ env }: AgentSettings): string | undefined => adviceOn(["ffmpeg", "ffprobe"], env);

export type Footage =
  { kind: "card"; name: string } | ({ kind: "still" } & MediaFile) | ({ kind: "video" } & VideoFile);

export type ShotSource = Source & { isVideo: boolean };

export const onDisk = async (files: StoredFiles, { hash, name }: Source): Promise<MediaFile> => ({
  path: await files.pathOf(hash),
  name,
});

export function shotSourceOf(canvas: Canvas, node: Node): ShotSource {
  const asset = assetOf(canvas, node);
  if (!asset)
    throw new Refused(
      conflict(`"${nameOf(node)}" has no file: it is ${node.status === "ready" ? "empty" : node.status}.`),
    );
  return { hash: asset.hash, name: asset.name ?? asset.hash.slice(0, 8), isVideo: node.kind === "video" };
}

export async function openFootage(source: ShotSource, files: StoredFiles, workFolder: WorkFolder): Promise<Footage> {
  const file = await onDisk(files, source);
  return source.isVideo ? { kind: "video", ...(await openVideo(file, workFolder)) } : { kind: "still", ...file };
}

/** A still has no length of its own. */
export const lengthOf = (footage: Footage): number | undefined =>
  footage.kind === "video" ? footage.seconds : undefined;

export const BRAND_SLOT: MakerSlot = {
  kinds: ["text"],
  accepts: isBrand,
  about: "A brand, for its colours, fonts and logo",
};
