import { createReadStream } from "node:fs";
import { join } from "node:path";
import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import {
  inFrames,
  LONGEST_SHOT_SECONDS,
  readingTime,
  Seconds,
  secondsIn,
  voiceOverrun,
} from "../../../projections/render/film/timing.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { defineMaker } from "../makers/define.ts";
import { encodeTake, FRAMES } from "./encode-take.ts";
import { inWorkFolder, probe } from "./ffmpeg.ts";
import { FILM_CARD, lacksFfmpeg, onDisk, openShotSource, Shape, shotSourceOf } from "./footage.ts";

const PAUSE_AFTER_VOICE_SECONDS = 0.5;

export const makeClip = defineMaker({
  name: "make_clip",
  description:
    "Make one shot's clip from its take, a still or a video, and its voice. With no take, a title card stands in.",
  family: "generation",
  kind: "video",
  lacks: lacksFfmpeg,
  slots: {
    shot: { kinds: ["text"], about: "Its text becomes the subtitles" },
    take: { kinds: ["image", "video"], about: "What is seen" },
    voice: { kinds: ["audio"], about: "What is heard" },
  },
  settings: z.object({
    seconds: Seconds.optional().describe(
      "Without it: the shot's own, the video's, the voice's or the time to read the words",
    ),
    motion: z.enum(["push", "none"]).default("push").describe("For a still"),
    shape: Shape,
  }),
  prepare({ seconds, motion, shape }, inputs) {
    const [shot, take] = [inputs.one("shot"), inputs.one("take")];
    const subject = shot ?? take;
    if (!subject) throw new Refused(invalid("Give a shot, a take or both."));
    const seen = take ? shotSourceOf(inputs, take) : subject.prompt || subject.title || nameOf(subject);
    const job = {
      seen,
      words: subject.text,
      voice: inputs.file("voice"),
      seconds: seconds ?? secondsIn(shot),
      motion,
      shape,
    };
    return { title: nameOf(subject), job, size: FILM_CARD };
  },
  make: ({ seen, words, motion, shape, ...job }, { files, settings, signal, saveAsset }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      const { footage, length } =
        typeof seen === "string"
          ? { footage: { kind: "card", name: seen } as const }
          : await openShotSource(seen, files, workFolder);
      const voice = job.voice && (await onDisk(files, job.voice));
      const spoken = voice && (await probe(voice, "audio", workFolder)).seconds;
      const duration = inFrames(
        job.seconds ?? length ?? (spoken ? spoken + PAUSE_AFTER_VOICE_SECONDS : readingTime(words)),
      );
      if (duration > LONGEST_SHOT_SECONDS)
        throw new Refused(
          tooLarge(
            `A shot lasts at most ${LONGEST_SHOT_SECONDS} seconds, and this would last ${Math.round(duration)}.`,
          ),
        );
      await encodeTake(
        { footage, voice, start: 0, seconds: duration, frame: FRAMES[shape], pushesIn: motion === "push", cues: [] },
        "clip.mp4",
        workFolder,
      );
      return {
        asset: await saveAsset(createReadStream(join(workFolder.folder, "clip.mp4")), "clip.mp4"),
        fields: { text: words },
        facts: { duration, ...(spoken && { spoken }) },
        remark: voiceOverrun(spoken, duration),
      };
    }),
});
