import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import { type Cue, FRAME_RATE } from "../../../projections/render/film/timing.ts";
import type { Brand } from "../../../schema/brand.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "../images/jobs.ts";
import { withPicture } from "../images/pictures.ts";
import type { Size } from "../images/raster.ts";
import { ffmpeg, inputArguments, type MediaFile, playedFrom, type WorkFolder } from "./ffmpeg.ts";

export const FRAMES = {
  landscape: { width: 1280, height: 720 },
  portrait: { width: 720, height: 1280 },
  square: { width: 720, height: 720 },
};

export type Footage =
  { kind: "card"; name: string } | ({ kind: "still" } & MediaFile) | ({ kind: "video"; hasSound: boolean } & MediaFile);

export interface Take {
  footage: Footage;
  start: number;
  seconds: number;
  frame: Size;
  /** Whether the camera pushes in on a still. */
  pushesIn: boolean;
  voice?: MediaFile;
  /** To burn into the picture. */
  cues: Cue[];
  branding?: { brand: Brand; paths: Paths };
}

/** The same inputs give the same bytes, so an unchanged shot keeps its hash. */
export const EXACT = ["-map_metadata", "-1", "-fflags", "+bitexact", "-flags", "+bitexact"];
export const AAC = ["-c:a", "aac", "-b:a", "160k", "-movflags", "+faststart"];
const H264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "19", "-threads", "2", "-colorspace", "smpte170m"];
const PUSH_IN = 0.07;
const LOGO = { width: 180, height: 56 };

/** A picture of about the frame's shape fills it. Any other is shown whole, on a blur of itself. */
const framed = ({ path, name }: MediaFile, size: Size): Promise<Buffer> =>
  withPicture(path, name, async (picture) => {
    const { width, height } = (await picture.metadata()).autoOrient;
    const flat = picture.flatten({ background: "#ffffff" });
    if (Math.abs(Math.log(width / height / (size.width / size.height))) < 0.3)
      return flat.resize(size).jpeg({ quality: 95 }).toBuffer();
    const blur = await flat
      .clone()
      .resize(size.width / 16, size.height / 16)
      .blur(5)
      .modulate({ brightness: 0.55 })
      .png()
      .toBuffer();
    const input = await flat
      .resize({ ...size, fit: "inside" })
      .png({ compressionLevel: 0 })
      .toBuffer();
    return sharp(blur).resize(size).composite([{ input }]).jpeg({ quality: 95 }).toBuffer();
  });

async function pictureOf(
  { footage, frame, start, seconds, pushesIn }: Take,
  workFolder: WorkFolder,
): Promise<{ input: string[]; filter: string }> {
  const { width, height } = frame;
  if (footage.kind === "video") {
    const { input, filter } = playedFrom(footage, start);
    const fit = `scale=iw*sar:ih,scale=${width}:${height}:force_original_aspect_ratio=decrease:force_divisible_by=2`;
    // Cameras record in BT.709, and every part of a film is marked as BT.601.
    const colors = "out_color_matrix=bt601:out_range=tv,format=yuv420p";
    return { input, filter: `${filter},${fit}:${colors},pad=${width}:${height}:-1:-1` };
  }
  // Zooming moves by whole pixels of its input, so a larger input moves more smoothly.
  const [bytes = ""] =
    footage.kind === "card"
      ? await runInWorker(jobs, "renderCaption", ["card", [footage.name], frame], workFolder.signal)
      : [await framed(footage, { width: 2 * width, height: 2 * height })];
  const file = footage.kind === "card" ? "card.png" : "still.jpg";
  await writeFile(join(workFolder.folder, file), bytes);
  const frames = Math.round(seconds * FRAME_RATE);
  const zoom = `1+${pushesIn && footage.kind === "still" ? PUSH_IN : 0}*on/${frames}`;
  return {
    input: ["-i", file],
    filter: `format=yuv444p,zoompan=z=${zoom}:x=(iw-iw/zoom)/2:y=(ih-ih/zoom)/2:d=${frames}:s=${width}x${height}:fps=${FRAME_RATE}`,
  };
}

/**
 * Encodes one shot, always with an audio track, as `file` in the work folder: an MP4 to keep, or a MOV to be joined.
 */
export async function encodeTake(take: Take, file: string, workFolder: WorkFolder): Promise<void> {
  const { footage, voice, cues, seconds, frame, branding } = take;
  const picture = await pictureOf(take, workFolder);
  const subtitles =
    cues.length > 0
      ? await runInWorker(
          jobs,
          "renderCaption",
          ["subtitle", cues.map(({ text }) => text), frame, branding],
          workFolder.signal,
        )
      : [];
  await Promise.all(subtitles.map((bytes, index) => writeFile(join(workFolder.folder, `cue${index}.png`), bytes)));
  const logo = branding?.paths[branding.brand.logo?.hash ?? ""];
  if (logo) {
    const mark = await withPicture(logo, "Logo", (image) =>
      image
        .resize({ ...LOGO, fit: "inside" })
        .png()
        .toBuffer(),
    );
    await writeFile(join(workFolder.folder, "logo.png"), mark);
  }
  const corner = logo ? `[bare];[bare][${cues.length + 2}:v]overlay=W-w-32:32` : "";
  const overlays = cues.map(
    ({ from, to }, index) =>
      `[under${index}];[under${index}][${index + 2}:v]overlay=enable='gte(t,${from})*lt(t,${to})'`,
  );
  const sound = !voice && footage.kind === "video" && footage.hasSound ? 0 : 1;
  const graph = `[0:v]${picture.filter},setsar=1${overlays.join("")}${corner},format=yuv420p[v];[${sound}:a:0]aresample=48000,aformat=channel_layouts=stereo,apad,atrim=start=0[a]`;
  const inputs = [
    picture.input,
    voice ? inputArguments(voice) : ["-f", "lavfi", "-i", "anullsrc"],
    ...cues.map((_, index) => ["-i", `cue${index}.png`]),
    logo ? ["-i", "logo.png"] : [],
  ];
  // Compressed sound is padded at both ends, which would add up to a drift when the parts are joined.
  const audio = file.endsWith(".mp4") ? AAC : ["-c:a", "pcm_s16le"];
  const output = [
    "-map",
    "[v]",
    "-map",
    "[a]",
    "-t",
    `${seconds}`,
    "-r",
    `${FRAME_RATE}`,
    ...H264,
    ...audio,
    ...EXACT,
    file,
  ];
  await ffmpeg([...inputs.flat(), "-filter_complex", graph, ...output], footage.name, workFolder);
}
