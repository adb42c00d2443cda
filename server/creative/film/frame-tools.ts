import { createReadStream } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { assetOf } from "../../../projections/canvas/parts.ts";
import { FRAME_RATE } from "../../../projections/render/film/timing.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { withWorkerSlot } from "../../platform/workers/slots.ts";
import { withPicture } from "../images/pictures.ts";
import { defineMaker } from "../makers/define.ts";
import { stemOf } from "../makers/file-names.ts";
import { AAC, EXACT, FILM_COLORS, feedFfmpeg, H264, inputArguments, inWorkFolder, STEREO } from "./ffmpeg.ts";
import { FILM_CARD, lacksFfmpeg, onDisk } from "./footage.ts";
import { frameAt } from "./frames.ts";
import { openVideo, probe } from "./probe.ts";

/** From a video to pictures, and back. */

export const MOST_FRAMES = 96;
export const FramesPerSecond = z.number().min(0.1).max(FRAME_RATE);
const LONGEST_SIDE = 1920;

export const grabFrame = defineMaker({
  name: "grab_frame",
  description: "Take one frame of a video as a picture.",
  family: "generation",
  kind: "image",
  lacks: lacksFfmpeg,
  slots: { video: { kinds: ["video"], about: "The video", required: true } },
  settings: z.object({ at: z.number().min(0).default(0).describe("In seconds") }),
  prepare: ({ at }, inputs) => ({
    title: `${nameOf(inputs.need("video"))} at ${at.toFixed(2)} s`,
    job: { at, source: inputs.fileOf(inputs.need("video")) },
  }),
  make: ({ at, source }, { files, settings, signal, saveAsset }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      const video = await openVideo(await onDisk(files, source), workFolder);
      if (at > video.seconds) throw new Refused(invalid(`"${video.name}" lasts only ${video.seconds.toFixed(2)} s.`));
      return {
        asset: await saveAsset(await frameAt(video, at, workFolder), `${stemOf(video.name)}-${at.toFixed(2)}.png`),
        told: { result: { videoSeconds: video.seconds } },
      };
    }),
});

export const joinFrames = defineMaker({
  name: "join_frames",
  description: "Play pictures one after another as a video, at the size of the first.",
  family: "generation",
  kind: "video",
  lacks: lacksFfmpeg,
  slots: {
    frames: { kinds: ["image"], about: "In order", required: true, most: MOST_FRAMES },
    sound: { kinds: ["video", "audio"], about: "Whose sound is heard" },
  },
  settings: z.object({ fps: FramesPerSecond.default(12).describe("Pictures a second") }),
  prepare({ fps }, inputs, { canvas }) {
    const { width = LONGEST_SIDE, height = LONGEST_SIDE } = assetOf(canvas, inputs.need("frames")) ?? {};
    const side = (pixels: number): number =>
      2 * Math.ceil((pixels * Math.min(1, LONGEST_SIDE / Math.max(width, height))) / 2);
    const sound = inputs.one("sound");
    const job = {
      fps,
      frames: inputs.list("frames").map((node) => inputs.fileOf(node)),
      size: { width: side(width), height: side(height) },
      sound: sound && ({ ...inputs.fileOf(sound), kind: sound.kind === "video" ? "video" : "audio" } as const),
    };
    return { title: nameOf(sound ?? inputs.need("frames")), job, size: FILM_CARD };
  },
  make: ({ fps, frames, size, sound }, { files, settings, signal, saveAsset }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      async function* pixels(): AsyncGenerator<Uint8Array> {
        for (const { hash, name } of frames)
          yield await withPicture(await files.pathOf(hash), name, (picture) =>
            picture.flatten({ background: "#ffffff" }).resize(size).toColourspace("srgb").raw().toBuffer(),
          );
      }
      const heard = sound && (await onDisk(files, sound));
      const hasSound = heard && (await probe(heard, sound.kind, workFolder)).hasSound;
      const duration = frames.length / fps;
      const args = [
        [
          "-f",
          "rawvideo",
          "-pix_fmt",
          "rgb24",
          "-s",
          `${size.width}x${size.height}`,
          "-framerate",
          `${fps}`,
          "-i",
          "-",
        ],
        hasSound ? [...inputArguments(heard), "-map", "1:a:0", "-af", `${STEREO},apad`] : [],
        ["-map", "0:v", "-vf", `scale=${FILM_COLORS},fps=${FRAME_RATE}`, "-t", `${duration}`],
        [...H264, ...AAC, ...EXACT, "frames.mp4"],
      ];
      await withWorkerSlot(() => feedFfmpeg(pixels(), args.flat(), "The frames", workFolder), signal);
      return {
        asset: await saveAsset(createReadStream(join(workFolder.folder, "frames.mp4")), "frames.mp4"),
        facts: { duration },
      };
    }),
});
