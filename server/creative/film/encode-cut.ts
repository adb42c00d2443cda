import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Cue } from "../../../projections/render/film/timing.ts";
import { AAC, EXACT, encodeTake, type Take } from "./encode-take.ts";
import { ffmpeg, inputArguments, type MediaFile, playedFrom, probe, type WorkFolder } from "./ffmpeg.ts";

export interface Cut {
  takes: Take[];
  /** For a track of subtitles that a player can turn off. */
  track: Cue[];
  music?: MediaFile & { volume: number };
}

const clock = (seconds: number): string => new Date(Math.round(seconds * 1000)).toISOString().slice(11, 23);

/** Players read braces as styling and WebVTT cannot escape them, so their full-width forms stand in. */
const webVtt = (cues: Cue[]): string =>
  [
    "WEBVTT",
    ...cues.map(
      ({ text, from, to }) =>
        `${clock(from)} --> ${clock(to)}\n${text.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;").replaceAll("{", "｛").replaceAll("}", "｝")}`,
    ),
  ].join("\n\n");

/** Each shot is encoded alone and the parts are joined, so memory stays flat however long the film. Returns its path. */
export async function encodeCut(
  { takes, track, music }: Cut,
  workFolder: WorkFolder,
  progress: (text: string) => void,
): Promise<string> {
  if (music) await probe(music, "audio", workFolder);
  for (const [index, take] of takes.entries()) {
    progress(`Cutting shot ${index + 1} of ${takes.length}`);
    await encodeTake(take, `part${index}.mov`, workFolder);
  }
  await writeFile(
    join(workFolder.folder, "parts.txt"),
    takes.map(({ seconds }, index) => `file part${index}.mov\nduration ${seconds}\n`).join(""),
  );
  await writeFile(join(workFolder.folder, "track.vtt"), `${webVtt(track)}\n`);
  const seconds = takes.reduce((sum, take) => sum + take.seconds, 0);
  const fade = Math.min(2, seconds / 2);
  const mix =
    music &&
    `[1:a:0]aresample=48000,aformat=channel_layouts=stereo,volume=${music.volume},afade=t=out:st=${seconds - fade}:d=${fade}[music];[0:a][music]amix=duration=first:normalize=0[a]`;
  const inputs = [
    "-f",
    "concat",
    "-i",
    "parts.txt",
    ...(music ? ["-stream_loop", "-1", ...inputArguments(music)] : []),
    ...(track.length > 0 ? ["-i", "track.vtt"] : []),
  ];
  const sound = mix ? ["-filter_complex", mix, "-map", "[a]"] : ["-map", "0:a"];
  const subtitles = track.length > 0 ? ["-map", `${music ? 2 : 1}:s`, "-c:s", "mov_text"] : [];
  await ffmpeg(
    [
      ...inputs,
      "-map",
      "0:v",
      "-c:v",
      "copy",
      ...sound,
      ...subtitles,
      "-t",
      `${seconds}`,
      ...AAC,
      ...EXACT,
      "film.mp4",
    ],
    "The film",
    workFolder,
  );
  return join(workFolder.folder, "film.mp4");
}

export const SAMPLE = { width: 512, height: 288 };

/** Frames from the middles of equal parts of a video. */
export async function sampleFrames(
  video: MediaFile,
  count: number,
  workFolder: WorkFolder,
  { width, height } = SAMPLE,
): Promise<Uint8Array[]> {
  const { seconds } = await probe(video, "video", workFolder);
  const fit = `scale=${width}:${height}:force_original_aspect_ratio=decrease,format=rgb24,pad=${width}:${height}:-1:-1`;
  const frames: Uint8Array[] = [];
  for (let index = 0; index < count; index++) {
    const { input, filter } = playedFrom(video, (seconds * (index + 0.5)) / count);
    await ffmpeg([...input, "-vf", `${filter},${fit}`, "-frames:v", "1", "frame.png"], video.name, workFolder);
    frames.push(await readFile(join(workFolder.folder, "frame.png")));
  }
  return frames;
}
