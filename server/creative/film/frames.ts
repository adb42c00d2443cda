import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { ffmpeg, type MediaFile, type WorkFolder } from "./ffmpeg.ts";
import { openVideo, playedFrom, type VideoFile } from "./probe.ts";

export const SAMPLE = { width: 512, height: 288 };

/** What a video shows at that second, as a PNG. */
export async function frameAt(video: VideoFile, second: number, workFolder: WorkFolder, fit = "null"): Promise<Buffer> {
  const { input, filter } = playedFrom(video, second, video.frameRate);
  const filters = `${filter},scale=iw*sar:ih,setsar=1,format=rgb24,${fit}`;
  await ffmpeg([...input, "-vf", filters, "-frames:v", "1", "frame.png"], video.name, workFolder);
  return readFile(join(workFolder.folder, "frame.png"));
}

/** Frames from the middles of equal parts of a video. */
export async function sampleFrames(
  file: MediaFile,
  count: number,
  workFolder: WorkFolder,
  { width, height } = SAMPLE,
): Promise<Uint8Array[]> {
  const video = await openVideo(file, workFolder);
  const size = `${width}:${height}`;
  const fit = `scale=${size}:force_original_aspect_ratio=decrease,format=rgb24,pad=${size}:-1:-1`;
  const frames: Uint8Array[] = [];
  for (let index = 0; index < count; index++)
    frames.push(await frameAt(video, (video.seconds * (index + 0.5)) / count, workFolder, fit));
  return frames;
}
