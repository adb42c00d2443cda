import * as z from "zod";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { defineMaker } from "../makers/define.ts";
import jobs from "./jobs.ts";
import { Layer, LONGEST_SOUND_SECONDS, secondsOf, tonesOf } from "./tune.ts";

export const synthesizeSound = defineMaker({
  name: "synthesize_sound",
  description: "Make a sound effect or simple music from layers of notes and noise. See the skill sound-design.",
  family: "generation",
  kind: "audio",
  slots: {},
  settings: z.object({ layers: z.array(Layer).min(1).max(6).describe("They play together") }),
  prepare({ layers }) {
    const seconds = secondsOf(layers);
    if (seconds > LONGEST_SOUND_SECONDS)
      throw new Refused(
        tooLarge(`A sound lasts at most ${LONGEST_SOUND_SECONDS} seconds, and this would last ${Math.ceil(seconds)}.`),
      );
    if (layers.flatMap(tonesOf).length === 0)
      throw new Refused(invalid("The layers have only rests. Give one a note."));
    return { title: "Sound", job: layers };
  },
  async make(layers, { signal, saveAsset }) {
    const wav = await runInWorker(jobs, "synthesize", [layers], signal);
    return { asset: await saveAsset(wav, "sound.wav"), facts: { duration: secondsOf(layers) } };
  },
});
