import { createReadStream } from "node:fs";
import * as z from "zod";
import { brandFiles, readBrand } from "../../../projections/canvas/brand.ts";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { isBrand } from "../../../projections/canvas/parts.ts";
import { entryFor } from "../../../projections/render/film/cut.ts";
import {
  type Cue,
  cuesOf,
  cuesWithin,
  inFrames,
  LONGEST_SHOT_SECONDS,
  MOST_SHOTS,
  readingTime,
  secondsIn,
  Trims,
} from "../../../projections/render/film/timing.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { pathsOf } from "../../core/assets/paths.ts";
import { defineMaker } from "../makers/define.ts";
import { encodeCut } from "./encode-cut.ts";
import { FRAMES, type Take } from "./encode-take.ts";
import { inWorkFolder } from "./ffmpeg.ts";
import { lacksFfmpeg, onDisk, openShotSource, Shape, shotSourceOf } from "./footage.ts";

export const cutFilm = defineMaker({
  name: "cut_film",
  description: "Join clips and stills, in order, into an MP4 with music. Each one's text becomes its subtitles.",
  family: "generation",
  kind: "video",
  lacks: lacksFfmpeg,
  slots: {
    shots: { kinds: ["video", "image"], about: "In order", required: true, most: MOST_SHOTS },
    music: { kinds: ["audio"], about: "Looped under the film, and faded out" },
    brand: { kinds: ["text"], accepts: isBrand, about: "A brand, for its logo and the subtitles' font" },
  },
  settings: z.object({
    trims: Trims.optional().describe("By node id: the seconds at which a shot starts and ends"),
    subtitles: z.enum(["burned", "track", "none"]).default("burned"),
    musicVolume: z.number().min(0).max(1).default(0.35),
    shape: Shape,
  }),
  prepare({ trims = {}, musicVolume, ...look }, inputs, { canvas }) {
    const shots = inputs.list("shots").map((node) => ({
      ...shotSourceOf(inputs, node),
      label: nameOf(node),
      words: node.text,
      spoken: secondsIn(node, "spoken"),
      trim: entryFor(canvas, trims, node.id) ?? {},
    }));
    const branded = inputs.one("brand");
    const { logo, body } = branded ? readBrand(canvas, branded).brand : {};
    return {
      title: canvas.project.name,
      job: { shots, music: inputs.file("music"), musicVolume, ...look, ...(branded && { brand: { logo, body } }) },
      size: { width: 640, height: 360 },
    };
  },
  make: ({ shots, music, musicVolume, subtitles, shape, brand }, { files, settings, signal, saveAsset, progress }) =>
    inWorkFolder({ env: settings.env, signal }, async (workFolder) => {
      const branding = brand && {
        brand,
        paths: await pathsOf(
          files,
          brandFiles(brand).map((hash) => ({ hash })),
        ),
      };
      const takes: Take[] = [];
      const track: Cue[] = [];
      let duration = 0;
      for (const { label, words, spoken, trim, ...source } of shots) {
        const { footage, length = trim.end ?? readingTime(words) } = await openShotSource(source, files, workFolder);
        const start = trim.start ?? 0;
        const end = Math.min(trim.end ?? length, length);
        if (start >= end)
          throw new Refused(invalid(`"${label}" is trimmed to nothing: it starts at ${start} s and ends at ${end} s.`));
        if (end - start > LONGEST_SHOT_SECONDS)
          throw new Refused(tooLarge(`A shot lasts at most ${LONGEST_SHOT_SECONDS} seconds. Trim "${label}".`));
        const seconds = inFrames(end - start);
        const cues = cuesWithin(cuesOf(words, Math.min(length, (spoken ?? length) + 0.5)), start, end);
        takes.push({
          footage,
          start,
          seconds,
          frame: FRAMES[shape],
          pushesIn: true,
          branding,
          cues: subtitles === "burned" ? cues : [],
        });
        if (subtitles === "track") track.push(...cuesWithin(cues, -duration, Infinity));
        duration += seconds;
      }
      const path = await encodeCut(
        { takes, track, music: music && { ...(await onDisk(files, music)), volume: musicVolume } },
        workFolder,
        progress,
      );
      return {
        asset: await saveAsset(createReadStream(path), "film.mp4"),
        facts: { duration },
        remark: `It lasts ${duration.toFixed(1)} s.`,
      };
    }),
});
