import { join } from "node:path";
import { DUCK, duckedSpans, musicFade } from "../../../projections/render/film/music.ts";
import type { Span, TimedShot } from "../../../projections/render/film/timeline.ts";
import { ffmpeg, inputArguments, STEREO, type WorkFolder } from "./ffmpeg.ts";
import type { OpenFilm, OpenShot } from "./material.ts";
import { loudnessOf } from "./probe.ts";

/**
 * Mixes a film's sound. Levels are set by plain gains, measured first, so that nothing pumps:
 *
 *   each shot -> to the target, x its volume --+
 *   music -> to the target, x volume, ducked --+-> to the target -> limiter
 *   sounds, x their volumes -------------------+
 */

/** What is usual for speech on the web, in LUFS. */
const TARGET = -16;
/** Anything quieter is room tone, which is neither raised nor ducked under. */
const QUIETEST = -50;
const LIMITER = "alimiter=limit=0.84:level=0";

const gainFor = (loudness: number): number => (loudness > QUIETEST ? 10 ** (Math.min(TARGET - loudness, 26) / 20) : 1);

export interface ShotLevel {
  gain: number;
  /** Set for a video with sound of its own, which may be anyone's speech. A clip's voice is in the timeline. */
  speech?: Span;
}

export async function levelOf(
  shot: TimedShot<OpenShot>,
  { settings, music }: OpenFilm,
  workFolder: WorkFolder,
): Promise<ShotLevel> {
  const { footage, volume = 1, spoken } = shot.source;
  const isMeasured = settings.evenLoudness || (music && settings.ducking);
  if (footage.kind !== "video" || !footage.hasSound || !isMeasured || volume === 0) return { gain: volume };
  const loudness = await loudnessOf(footage, workFolder, shot);
  return {
    gain: volume * (settings.evenLoudness ? gainFor(loudness) : 1),
    ...(!spoken && loudness > QUIETEST && { speech: { from: shot.from, to: shot.to } }),
  };
}

/** The ducking of `musicLevelAt` as a filter, which sets the level every five milliseconds. */
function ducked(speech: Span[]): string {
  const depths = duckedSpans(speech).map(
    ({ from, to }) => `clip(min(1+(t-${from})/${DUCK.attack},1-(t-${to})/${DUCK.release}),0,1)`,
  );
  return `asetnsamples=240,volume='1-${1 - DUCK.level}*(${["0", ...depths].join("+")})':eval=frame`;
}

/** Mixes the joined parts with the music and the sounds. Returns the result as an input, and its last filter. */
export async function mixSound(
  film: OpenFilm,
  parts: string[],
  levels: ShotLevel[],
  workFolder: WorkFolder,
): Promise<{ input: string[]; filter: string }> {
  const { timeline, settings, music, sounds } = film;
  const { seconds, fadeOut } = timeline;
  const tracks = sounds.map(({ file, from, to, loops, volume }) => {
    const end = Math.min(loops ? 0.3 : 0.01, (to - from) / 2);
    const shape = `atrim=end=${to - from},volume=${volume},afade=out:st=${to - from - end}:d=${end}`;
    return { file, loops, filter: `${shape},adelay=${Math.round(from * 1000)}:all=1` };
  });
  if (music) {
    const heard = { start: 0, seconds };
    const gain = settings.evenLoudness ? gainFor(await loudnessOf(music, workFolder, heard)) : 1;
    const speech = settings.ducking ? [...timeline.speech, ...levels.flatMap((level) => level.speech ?? [])] : [];
    const fade = `afade=out:st=${seconds - musicFade(seconds)}:d=${musicFade(seconds)}`;
    tracks.push({
      file: music,
      loops: true,
      filter: `volume=${gain * settings.musicVolume},${ducked(speech)},${fade}`,
    });
  }
  const graph = [
    ...tracks.map(({ filter }, index) => `[${index + 1}:a:0]${STEREO},asetpts=N/SR/TB,${filter}[track${index}];`),
    "[0:a]",
    ...tracks.map((_, index) => `[track${index}]`),
    `amix=inputs=${tracks.length + 1}:duration=first:normalize=0`,
    fadeOut ? `,afade=out:st=${fadeOut.from}:d=${fadeOut.to - fadeOut.from}` : "",
  ].join("");
  const inputs = tracks.flatMap(({ file, loops }) => [
    ...(loops ? ["-stream_loop", "-1"] : []),
    ...inputArguments(file),
  ]);
  const mix = { path: join(workFolder.folder, "mix.wav"), name: "The film's sound" };
  const output = ["-vn", "-t", `${seconds}`, "-c:a", "pcm_f32le", "-rf64", "auto", mix.path];
  await ffmpeg([...parts, ...inputs, "-filter_complex", graph, ...output], mix.name, workFolder);
  const filter = settings.evenLoudness ? `volume=${gainFor(await loudnessOf(mix, workFolder))},${LIMITER}` : "anull";
  return { input: inputArguments(mix), filter };
}
