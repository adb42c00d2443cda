import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { webVttOf } from "../../../projections/render/film/subtitles.ts";
import { isDip, type Span, type TimedShot } from "../../../projections/render/film/timeline.ts";
import { cuesWithin } from "../../../projections/render/film/timing.ts";
import { encodeTake, type Take } from "./encode-take.ts";
import { AAC, EXACT, ffmpeg, type WorkFolder } from "./ffmpeg.ts";
import type { OpenFilm, OpenShot } from "./material.ts";
import { levelOf, mixSound, type ShotLevel } from "./mix.ts";

/** Rounding leaves slivers of a span on the wrong side of a cut. */
const SLIVER = 0.001;

/** The share of the timeline that falls within one shot. */
function takeOf(shot: TimedShot<OpenShot>, index: number, { timeline, settings, overlays, branding }: OpenFilm): Take {
  const { source, start, seconds, move, transition } = shot;
  const [before, next] = [timeline.shots[index - 1], timeline.shots[index + 1]?.transition];
  const own = ({ from, to }: Span): Span => ({ from: from - shot.from, to: to - shot.from });
  const isWithin = ({ from, to }: Span): boolean => Math.min(to, seconds) - Math.max(from, 0) > SLIVER;
  const dip = (way: "in" | "out", kind: string, from: number, to: number) =>
    ({ way, color: kind === "flash" ? "white" : "black", ...own({ from, to }) }) as const;
  const fades = [
    transition && isDip(transition.kind) && dip("in", transition.kind, shot.from, transition.to),
    next && isDip(next.kind) && dip("out", next.kind, next.from, shot.to),
    timeline.fadeOut && dip("out", "fade", timeline.fadeOut.from, timeline.fadeOut.to),
  ];
  const take: Take = {
    footage: source.footage,
    start,
    seconds,
    move,
    frame: timeline.frame,
    branding,
    fades: fades.flatMap((fade) => fade || []).filter(isWithin),
    overlays: overlays
      .map((overlay, at) => ({ ...own(overlay), isSteady: overlay.isSteady, file: `overlay${at}.png` }))
      .filter(isWithin),
    cues: settings.subtitles === "burned" ? cuesWithin(timeline.cues, shot.from, shot.to).filter(isWithin) : [],
  };
  if (!before || !transition || isDip(transition.kind)) return take;
  const under = {
    footage: before.source.footage,
    start: before.start + before.seconds,
    seconds: transition.to - transition.from,
    move: { ...before.move, from: before.move.to },
  };
  return { ...take, blend: { kind: transition.kind, under } };
}

/** Each shot is encoded alone and the parts are joined, so memory stays flat however long the film. Returns its path. */
export async function encodeCut(
  film: OpenFilm,
  workFolder: WorkFolder,
  progress: (text: string) => void,
): Promise<string> {
  const { shots, cues, seconds } = film.timeline;
  const write = (file: string, content: string | Uint8Array) => writeFile(join(workFolder.folder, file), content);
  for (const [index, { bytes }] of film.overlays.entries()) await write(`overlay${index}.png`, bytes);
  const levels: ShotLevel[] = [];
  for (const [index, shot] of shots.entries()) {
    progress(`Cutting shot ${index + 1} of ${shots.length}`);
    const level = await levelOf(shot, film, workFolder);
    levels.push(level);
    await encodeTake({ ...takeOf(shot, index, film), gain: level.gain }, `part${index}.mov`, workFolder);
  }

  progress("Mixing the sound");
  await write("parts.txt", shots.map((shot, index) => `file part${index}.mov\nduration ${shot.seconds}\n`).join(""));
  const parts = ["-f", "concat", "-i", "parts.txt"];
  const sound = await mixSound(film, parts, levels, workFolder);
  await write("track.vtt", webVttOf(cues));
  const hasTrack = film.settings.subtitles === "track" && cues.length > 0;
  const args = [
    [...parts, ...sound.input, ...(hasTrack ? ["-i", "track.vtt"] : [])],
    ["-map", "0:v", "-c:v", "copy", "-map", "1:a", "-af", sound.filter, ...AAC],
    hasTrack ? ["-map", "2:s", "-c:s", "mov_text"] : [],
    ["-t", `${seconds}`, ...EXACT, "film.mp4"],
  ];
  await ffmpeg(args.flat(), "The film", workFolder);
  return join(workFolder.folder, "film.mp4");
}
