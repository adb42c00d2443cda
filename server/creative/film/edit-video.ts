import { createReadStream } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { FilmResolution, FilmShape, type FrameSize, frameOf } from "../../../projections/render/film/edit.ts";
import { LONGEST_SHOT_SECONDS, secondsIn } from "../../../projections/render/film/timing.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { defineMaker } from "../makers/define.ts";
import { stemOf } from "../makers/file-names.ts";
import { AAC, EXACT, FILM_COLORS, ffmpeg, H264, inWorkFolder, STEREO } from "./ffmpeg.ts";
import { FILM_CARD, lacksFfmpeg, onDisk } from "./footage.ts";
import { openVideo, playedFrom, type VideoFile } from "./probe.ts";

const Share = z.number().min(0).max(1);

const Changes = z
  .object({
    start: z.number().min(0).describe("In seconds"),
    end: z.number().positive(),
    speed: z.number().min(0.25).max(16).describe("The sound keeps its pitch"),
    crop: z
      .strictObject({ left: z.int().min(0), top: z.int().min(0), width: z.int().min(2), height: z.int().min(2) })
      .describe("In pixels"),
    rotate: z.literal([90, 180, 270]).describe("Degrees clockwise"),
    mirror: z.boolean(),
    shape: FilmShape.unwrap().describe("Reframes it to fill this shape"),
    focus: Share.describe("What reframing keeps in the middle, from 0 (left or top) to 1"),
    focusEnd: Share.describe("Pans to this focus"),
    resolution: FilmResolution.describe("Without it, it is not scaled"),
    grayscale: z.boolean(),
    blur: z.number().min(0.3).max(100),
    mute: z.boolean(),
  })
  .partial();

const TURNS = { 90: "transpose=clock", 180: "hflip,vflip", 270: "transpose=cclock" };
const FASTEST_RATE = 60;
/** H.264 stores colour for squares of four pixels. */
const even = (pixels: number): number => Math.max(2, 2 * Math.round(pixels / 2));

/** The filters that change the picture, and the size that they leave. */
function reshape(
  video: VideoFile,
  changes: z.infer<typeof Changes>,
  seconds: number,
): FrameSize & { filters: string[] } {
  const { crop, rotate, mirror, shape, focus = 0.5, focusEnd = focus, resolution, grayscale, blur } = changes;
  if (crop && (crop.left + crop.width > video.width || crop.top + crop.height > video.height))
    throw new Refused(invalid(`The crop reaches beyond "${video.name}", which is ${video.width} by ${video.height}.`));
  let { width, height } = crop ?? video;
  const filters = [`scale=${video.width}:${video.height}`];
  if (crop) filters.push(`crop=${width}:${height}:${crop.left}:${crop.top}`);
  if (rotate) filters.push(TURNS[rotate]);
  if (rotate && rotate !== 180) [width, height] = [height, width];
  if (mirror) filters.push("hflip");
  if (shape) {
    const frame = frameOf(shape);
    const fit = Math.min(width / frame.width, height / frame.height);
    [width, height] = [fit * frame.width, fit * frame.height];
    const centre = `(${focus}+(${focusEnd - focus})*t/${seconds})`;
    // The filter keeps its window inside the picture.
    filters.push(`crop=${Math.round(width)}:${Math.round(height)}:iw*${centre}-ow/2:ih*${centre}-oh/2`);
  }
  const scale = resolution ? frameOf("square", resolution).width / Math.min(width, height) : 1;
  [width, height] = [even(width * scale), even(height * scale)];
  filters.push(`scale=${width}:${height}:${FILM_COLORS},setsar=1`);
  if (grayscale) filters.push("hue=s=0");
  if (blur) filters.push(`gblur=sigma=${blur}`);
  return { filters, width, height };
}

export const editVideo = defineMaker({
  name: "edit_video",
  description: "Trim a video, change its speed, and crop, turn, mirror, reframe, resize or blur it, in that order.",
  family: "generation",
  kind: "video",
  lacks: lacksFfmpeg,
  slots: { video: { kinds: ["video"], about: "The video", required: true } },
  settings: Changes,
  prepare(changes, inputs) {
    const video = inputs.need("video");
    if (!changes.shape && (changes.focus ?? changes.focusEnd) !== undefined)
      throw new Refused(invalid("A focus needs a shape to reframe to."));
    const job = { changes, source: inputs.fileOf(video), words: video.text, spoken: secondsIn(video, "spoken") };
    return { title: nameOf(video), job, size: FILM_CARD };
  },
  make: ({ changes, source, words, spoken = 0 }, { files, settings, signal, saveAsset }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      const video = await openVideo(await onDisk(files, source), workFolder);
      const { start = 0, speed = 1, mute } = changes;
      const end = Math.min(changes.end ?? Infinity, video.seconds);
      if (start >= end)
        throw new Refused(
          invalid(`"${video.name}" is trimmed to nothing: it starts at ${start} s and ends at ${end} s.`),
        );
      const rate = Math.min(FASTEST_RATE, Math.max(1, Math.round(video.frameRate)));
      const duration = Math.max(1, Math.round(((end - start) / speed) * rate)) / rate;
      if (duration > LONGEST_SHOT_SECONDS)
        throw new Refused(tooLarge(`The result lasts at most ${LONGEST_SHOT_SECONDS} seconds. Trim "${video.name}".`));
      const { filters, ...size } = reshape(video, changes, duration);
      const { input, filter } = playedFrom(video, start, rate / speed);
      // One `atempo` slows sound to half at most.
      const tempo = speed === 1 ? "anull" : `atempo=${Math.sqrt(speed)},atempo=${Math.sqrt(speed)}`;
      const isHeard = video.hasSound && !mute;
      const args = [
        [...input, "-map", "0:v:0", "-vf", [filter, `settb=1/${rate},setpts=N`, ...filters].join(","), "-r", `${rate}`],
        isHeard ? ["-map", "0:a:0", "-af", `${STEREO},apad,atrim=start=0,${tempo}`] : [],
        ["-t", `${duration}`, ...H264, ...AAC, ...EXACT, "edited.mp4"],
      ];
      await ffmpeg(args.flat(), video.name, workFolder);
      // Subtitles are timed by their share of the whole, so they would be wrong for a part of it.
      const keepsWords = start === 0 && end >= (spoken || video.seconds);
      const detail = `The subtitles of "${video.name}" are left out, since it is trimmed. Write the words that remain.`;
      return {
        asset: await saveAsset(createReadStream(join(workFolder.folder, "edited.mp4")), `${stemOf(video.name)}.mp4`),
        fields: { text: keepsWords ? words : "" },
        facts: {
          duration,
          ...size,
          ...(isHeard && spoken > start && { spoken: (Math.min(spoken, end) - start) / speed }),
        },
        remark: `It lasts ${duration.toFixed(1)} s, at ${size.width} by ${size.height}.`,
        warnings: words && !keepsWords ? [{ code: "dropped", detail }] : [],
      };
    }),
});
