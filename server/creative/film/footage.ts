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

export type ShotSource = Source & { isVideo: boolean };

export const onDisk = async (files: StoredFiles, { hash, name }: Source): Promise<MediaFile> => ({
  path: await files.pathOf(hash),
  name,
});

export const shotSourceOf = (inputs: Inputs, node: Node): ShotSource => ({
  ...inputs.fileOf(node),
  isVideo: node.kind === "video",
});

/** A still has no length of its own. */
export async function openShotSource(
  source: ShotSource,
  files: StoredFiles,
  workFolder: WorkFolder,
): Promise<{ footage: Footage; length?: number }> {
  const file = await onDisk(files, source);
  if (!source.isVideo) return { footage: { kind: "still", ...file } };
  const { seconds, hasSound } = await probe(file, "video", workFolder);
  return { footage: { kind: "video", hasSound, ...file }, length: seconds };
}
