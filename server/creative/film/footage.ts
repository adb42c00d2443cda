import * as z from "zod";
import type { Node } from "../../../schema/node.ts";
import type { StoredFiles } from "../../agents/plugins/extensions.ts";
import type { AgentSettings } from "../../agents/settings/settings.ts";
import { adviceOn } from "../../platform/programs.ts";
import type { Inputs, Source } from "../makers/slots.ts";
import type { Footage } from "./encode-take.ts";
import type { MediaFile } from "./ffmpeg.ts";
import { probe, type WorkFolder } from "./ffmpeg.ts";

export const Shape = z.enum(["landscape", "portrait", "square"]).default("landscape");
export const FILM_CARD = { width: 400, height: 225 };

export const lacksFfmpeg = ({ env }: AgentSettings): string | undefined => adviceOn(["ffmpeg", "ffprobe"], env);

export type Reel = Source & { isVideo: boolean };

export const onDisk = async (files: StoredFiles, { hash, name }: Source): Promise<MediaFile> => ({
  path: await files.pathOf(hash),
  name,
});

export const reelOf = (inputs: Inputs, node: Node): Reel => ({
  ...inputs.fileOf(node),
  isVideo: node.kind === "video",
});

/** A still has no length of its own. */
export async function openReel(
  reel: Reel,
  files: StoredFiles,
  bench: WorkFolder,
): Promise<{ footage: Footage; length?: number }> {
  const file = await onDisk(files, reel);
  if (!reel.isVideo) return { footage: { kind: "still", ...file } };
  const { seconds, hasSound } = await probe(file, "video", bench);
  return { footage: { kind: "video", hasSound, ...file }, length: seconds };
}
