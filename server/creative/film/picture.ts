import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import sharp from "sharp";
import type { CameraMove } from "../../../projections/render/film/camera.ts";
import { FRAME_RATE } from "../../../projections/render/film/timing.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import jobs from "../images/jobs.ts";
import { withPicture } from "../images/pictures.ts";
import type { Size } from "../images/raster.ts";
import { FILM_COLORS, type MediaFile, type WorkFolder } from "./ffmpeg.ts";
import type { Footage } from "./footage.ts";
import { playedFrom } from "./probe.ts";

/** Turns footage into moving pictures of the frame's size. */

export interface Shown {
  footage: Footage;
  start: number;
  seconds: number;
  /** For a still. */
  move: CameraMove;
}

const LARGEST_STILL = 5120;

/** A picture of about the frame's shape fills it. Any other is shown whole, on a blur of itself. */
const framed = ({ path, name }: MediaFile, size: Size): Promise<Buffer> =>
  withPicture(path, name, async (picture) => {
    const { width, height } = (await picture.metadata()).autoOrient;
    const flat = picture.flatten({ background: "#ffffff" });
    if (Math.abs(Math.log(width / height / (size.width / size.height))) < 0.3)
      return flat.resize(size).jpeg({ quality: 95 }).toBuffer();
    const blur = await flat
      .clone()
      .resize(Math.round(size.width / 16), Math.round(size.height / 16))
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

/** `windowAt` as an expression of ffmpeg's. */
function camera({ from, to, isEased }: CameraMove, frames: number): string {
  const progress = `(on/${frames})`;
  const part = isEased ? `${progress}*${progress}*(3-2*${progress})` : progress;
  const between = (a: number, b: number): string => `(${a}+(${b - a})*${part})`;
  const zoom = `1/${between(1 / from.zoom, 1 / to.zoom)}`;
  return `z=${zoom}:x=iw*${between(from.x, to.x)}-iw/zoom/2:y=ih*${between(from.y, to.y)}-ih/zoom/2`;
}

/** `stem` names the file that it may write in the work folder. */
export async function pictureFrom(
  { footage, start, seconds, move }: Shown,
  frame: Size,
  stem: string,
  workFolder: WorkFolder,
): Promise<{ input: string[]; filter: string }> {
  const { width, height } = frame;
  if (footage.kind === "video") {
    const { input, filter } = playedFrom(footage, start);
    const fit = `scale=iw*sar:ih,scale=${width}:${height}:force_original_aspect_ratio=decrease:force_divisible_by=2`;
    return { input, filter: `${filter},${fit}:${FILM_COLORS},pad=${width}:${height}:-1:-1,setsar=1` };
  }
  // The camera moves by whole pixels of its input, so a larger input moves more smoothly.
  const closest = Math.max(move.from.zoom, move.to.zoom);
  const scale = Math.min(Math.round(2 * closest), LARGEST_STILL / Math.max(width, height));
  const [bytes = ""] =
    footage.kind === "card"
      ? await runInWorker(jobs, "renderCaption", ["card", [footage.name], frame], workFolder.signal)
      : [await framed(footage, { width: Math.round(scale * width), height: Math.round(scale * height) })];
  const file = `${stem}.${footage.kind === "card" ? "png" : "jpg"}`;
  await writeFile(join(workFolder.folder, file), bytes);
  const frames = Math.round(seconds * FRAME_RATE);
  const view = footage.kind === "card" ? "z=1" : camera(move, frames);
  return {
    input: ["-i", file],
    filter: `format=yuv444p,zoompan=${view}:d=${frames}:s=${width}x${height}:fps=${FRAME_RATE},setsar=1`,
  };
}
