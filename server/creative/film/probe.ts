import { randomUUID } from "node:crypto";
import { join } from "node:path";
import * as z from "zod";
import { FRAME_RATE } from "../../../projections/render/film/timing.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { ffmpeg, ffprobe, inputArguments, type MediaFile, STEREO, type WorkFolder } from "./ffmpeg.ts";

/** Finds out what a file holds, and opens videos so that they play alike whatever recorded them. */

const Stream = z
  .object({
    codec_type: z.string(),
    width: z.number(),
    height: z.number(),
    sample_aspect_ratio: z.string(),
    avg_frame_rate: z.string(),
    color_transfer: z.string(),
    disposition: z.object({ attached_pic: z.number() }).partial(),
    side_data_list: z.array(z.object({ rotation: z.number().optional() })),
  })
  .partial();
const Report = z.object({
  format: z.object({ format_name: z.string(), duration: z.coerce.number().optional() }),
  streams: z.array(Stream),
});

export interface Probed {
  seconds: number;
  hasSound: boolean;
  container: string;
  /** Of the picture as it is shown: upright, with square pixels. */
  width: number;
  height: number;
  frameRate: number;
  /** The transfer function of HDR video. */
  hdr?: string;
}

export type VideoFile = MediaFile & Probed;

const ratio = (text = ""): number => {
  const [above = 0, below = 0] = text.split(/[:/]/).map(Number);
  return above && below ? above / below : 0;
};

/** A browser's recording has no duration in its header, so it has to be measured. */
async function measuredSeconds(file: MediaFile, workFolder: WorkFolder): Promise<number> {
  const args = [...inputArguments(file), "-c", "copy", "-progress", "-", "-f", "null", "-"];
  const report = await ffmpeg(args, file.name, workFolder);
  return Number([...report.matchAll(/out_time_us=(\d+)/g)].at(-1)?.[1] ?? 0) / 1e6;
}

export async function probe(file: MediaFile, needs: "video" | "audio", workFolder: WorkFolder): Promise<Probed> {
  const args = ["-of", "json", "-show_format", "-show_streams", ...inputArguments(file)];
  const { format, streams } = Report.parse(JSON.parse(await ffprobe(args, file.name, workFolder)));
  const first = (type: string) =>
    streams.find(({ codec_type, disposition }) => codec_type === type && !disposition?.attached_pic);
  const seconds = first(needs) ? format.duration || (await measuredSeconds(file, workFolder)) : 0;
  // Newer versions of ffmpeg would loop empty music for ever.
  if (!first(needs) || (needs === "audio" && seconds <= 0))
    throw new Refused(invalid(`"${file.name}" holds no ${needs}.`));
  const { width = 0, height = 0, ...video } = first("video") ?? {};
  const wide = Math.round(width * (ratio(video.sample_aspect_ratio) || 1));
  const isTurned = video.side_data_list?.some(({ rotation = 0 }) => Math.abs(rotation) % 180 === 90);
  return {
    seconds,
    hasSound: first("audio") !== undefined,
    container: format.format_name,
    width: isTurned ? height : wide,
    height: isTurned ? wide : height,
    frameRate: ratio(video.avg_frame_rate) || FRAME_RATE,
    hdr: ["arib-std-b67", "smpte2084"].find((transfer) => transfer === video.color_transfer),
  };
}

/** MPEG-TS has no index, so a seek lands between key frames and shows nothing until the next. It is given one. */
export async function openVideo(file: MediaFile, workFolder: WorkFolder): Promise<VideoFile> {
  const probed = await probe(file, "video", workFolder);
  if (probed.container !== "mpegts") return { ...file, ...probed };
  const path = join(workFolder.folder, `${randomUUID()}.mkv`);
  const streams = ["-map", "0:v:0", "-map", "0:a:0?", "-c:v", "copy", "-c:a", "flac"];
  await ffmpeg(["-fflags", "+genpts", ...inputArguments(file), ...streams, path], file.name, workFolder);
  return { ...probed, path, name: file.name };
}

/** BT.2408 puts HDR's white at 203 nits. Colours well below it stay as they are, and highlights roll off. */
const toneMapped = (transfer: string): string =>
  `zscale=tin=${transfer}:min=bt2020nc:pin=bt2020:t=linear:npl=203,format=gbrpf32le,zscale=p=bt709,` +
  "tonemap=mobius:param=0.6:desat=0:peak=5,zscale=t=bt709:m=bt709:r=tv,format=yuv420p";

/**
 * The input for a video from `start` on, and the filter that its picture goes through first. An exact seek would drop
 * the frame that is showing then, which in a screen recording, or under a longer sound, may be the last.
 */
export function playedFrom(video: VideoFile, start: number, rate = FRAME_RATE): { input: string[]; filter: string } {
  return {
    input: ["-noaccurate_seek", "-ss", `${start}`, ...inputArguments(video)],
    filter: `fps=${rate},tpad=stop=-1:stop_mode=clone,trim=start=0${video.hdr ? `,${toneMapped(video.hdr)}` : ""}`,
  };
}

/** The integrated loudness in LUFS (EBU R 128) of a file's sound, or of a part of it. Silence gives -70. */
export async function loudnessOf(
  file: MediaFile,
  workFolder: WorkFolder,
  part?: { start: number; seconds: number },
): Promise<number> {
  const range = part ? ["-ss", `${part.start}`, "-t", `${part.seconds}`] : [];
  const meter = `${STEREO},apad=whole_dur=0.5,ebur128=metadata=1,ametadata=print:key=lavfi.r128.I:file=-`;
  const args = [...range, ...inputArguments(file), "-map", "0:a:0", "-af", meter, "-f", "null", "-"];
  const report = await ffmpeg(args, file.name, workFolder);
  return Number(report.slice(report.lastIndexOf("=") + 1)) || -70;
}
