import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { TransitionKind } from "../../../projections/render/film/edit.ts";
import { OVERLAY_FADE_SECONDS, type Span } from "../../../projections/render/film/timeline.ts";
import { type Cue, FRAME_RATE } from "../../../projections/render/film/timing.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "../images/jobs.ts";
import type { Size } from "../images/raster.ts";
import { AAC, EXACT, ffmpeg, H264, inputArguments, type MediaFile, STEREO, type WorkFolder } from "./ffmpeg.ts";
import { pictureFrom, type Shown } from "./picture.ts";

/** The names of transitions in ffmpeg's `xfade`. */
const BLENDS: Record<Exclude<TransitionKind, "cut" | "fade" | "flash">, string> = {
  dissolve: "fade",
  "wipe-left": "wipeleft",
  "wipe-right": "wiperight",
  "slide-left": "slideleft",
  "slide-right": "slideright",
  "slide-up": "slideup",
  "slide-down": "slidedown",
  iris: "circleopen",
};

/** A picture of the frame's size in the work folder. Its span may reach beyond the take. */
export type OverlayFile = Span & { file: string; isSteady?: boolean };

/** One shot with all that is drawn on it. Times count from its own start. */
export interface Take extends Shown {
  frame: Size;
  /** How it comes in over what the shot before it goes on showing. */
  blend?: { kind: keyof typeof BLENDS; under: Shown };
  overlays?: OverlayFile[];
  fades?: (Span & { way: "in" | "out"; color: "black" | "white" })[];
  /** To burn into the picture. */
  cues?: Cue[];
  /** For the font of the cues. */
  branding?: { brand: Brand; paths: Paths };
  voice?: MediaFile;
  gain?: number;
}

const frames = (seconds: number): number => Math.round(seconds * FRAME_RATE);

/** An overlay runs on its own clock, so that it fades once however many shots it spans. */
function overlayFilter({ from, to, isSteady }: OverlayFile): string {
  const fade = Math.min(OVERLAY_FADE_SECONDS, (to - from) / 3);
  const [skipped, length] = [frames(Math.max(0, -from)), frames(to) - frames(from)];
  return [
    `format=yuva420p,loop=-1:1,setpts=N+${skipped},trim=end_pts=${Math.max(length, skipped + 1)}`,
    isSteady ? "null" : `fade=in:d=${fade}:alpha=1,fade=out:st=${to - from - fade}:d=${fade}:alpha=1`,
    `setpts=PTS+${frames(from)}`,
  ].join(",");
}

/**
 * Encodes one shot, always with an audio track, as `file` in the work folder: an MP4 to keep, or a MOV to be joined.
 */
export async function encodeTake(take: Take, file: string, workFolder: WorkFolder): Promise<void> {
  const { footage, voice, seconds, frame, blend, overlays = [], fades = [], cues = [], gain = 1 } = take;
  const inputs: string[][] = [];
  const add = (...input: string[]): number => inputs.push(input) - 1;
  const picture = await pictureFrom(take, frame, "shot", workFolder);
  let graph = `[${add(...picture.input)}:v]${picture.filter}`;
  const combine = (other: string, filter: (main: string, other: string) => string): void => {
    const [main, second] = [`[main${inputs.length}]`, `[other${inputs.length}]`];
    graph += `${main};${other}${second};${filter(main, second)}`;
  };

  if (blend) {
    const { under, kind } = blend;
    const { input, filter } = await pictureFrom(under, frame, "under", workFolder);
    // Both sides of a blend need one format and one rate, and it drops the last frame of a source that ends.
    const alike = `scale=out_range=tv,format=yuv444p,tpad=stop=-1:stop_mode=clone,fps=${FRAME_RATE}`;
    graph += `,${alike}`;
    combine(
      `[${add(...input)}:v]${filter},${alike},trim=end_frame=${frames(under.seconds) + 1}`,
      (main, other) => `${other}${main}xfade=${BLENDS[kind]}:duration=${under.seconds}:offset=0`,
    );
  }
  for (const overlay of overlays)
    combine(
      `[${add("-framerate", `${FRAME_RATE}`, "-i", overlay.file)}:v]${overlayFilter(overlay)}`,
      (main, other) => `${main}${other}overlay=eof_action=pass`,
    );
  for (const { way, color, from, to } of fades) graph += `,fade=${way}:st=${from}:d=${to - from}:color=${color}`;
  const texts = cues.map(({ text }) => text);
  const subtitles =
    cues.length > 0
      ? await runInWorker(jobs, "renderCaption", ["subtitle", texts, frame, take.branding], workFolder.signal)
      : [];
  for (const [index, { from, to }] of cues.entries()) {
    await writeFile(join(workFolder.folder, `cue${index}.png`), subtitles[index] ?? "");
    combine(
      `[${add("-i", `cue${index}.png`)}:v]null`,
      (main, other) => `${main}${other}overlay=enable='gte(t,${from})*lt(t,${to})'`,
    );
  }

  const isHeard = !voice && footage.kind === "video" && footage.hasSound;
  const sound = isHeard ? 0 : add(...(voice ? inputArguments(voice) : ["-f", "lavfi", "-i", "anullsrc"]));
  graph += `,format=yuv420p[v];[${sound}:a:0]${STEREO},apad,atrim=start=0,volume=${gain}[a]`;
  // Compressed sound is padded at both ends, which would add up to a drift when the parts are joined.
  const audio = file.endsWith(".mp4") ? AAC : ["-c:a", "pcm_f32le"];
  const streams = ["-map", "[v]", "-map", "[a]", "-t", `${seconds}`, "-r", `${FRAME_RATE}`];
  const args = [...inputs.flat(), "-filter_complex", graph, ...streams, ...H264, ...audio, ...EXACT, file];
  await ffmpeg(args, footage.name, workFolder);
}
