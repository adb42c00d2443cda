import * as z from "zod";
import { nameOf } from "../../../projections/canvas/naming.ts";
import { speechOf, voiceFrom } from "../../../projections/render/film/casting.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { Id, Note } from "../../../schema/values.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import { wordsToRead } from "../generation/speech.ts";
import { defineMaker } from "../makers/define.ts";
import jobs from "./jobs.ts";
import { CHARACTERS, KOKORO, lacksVoices, NARRATOR } from "./kokoro.ts";

export const readAloud = defineMaker({
  name: "read_aloud",
  description: "Have a shot's words, or the prompt, spoken in English by a model on this computer. It costs nothing.",
  family: "generation",
  kind: "audio",
  lacks: lacksVoices,
  slots: { shot: { kinds: ["text"], about: "Its text is read, in its speaker's voice" } },
  settings: z.object({
    prompt: Note.optional().describe("The words, if there is no shot"),
    voice: Id.optional().describe("female-1 to female-6, male-1 to male-6, or one of Kokoro's, such as bf_emma"),
    speed: z.number().min(0.5).max(2).default(1),
  }),
  prepare({ prompt, voice, speed }, inputs) {
    const shot = inputs.one("shot");
    const text = wordsToRead(shot, prompt);
    const foreign = text.match(/(?:(?!\p{sc=Latin})\p{L}){2,20}/u)?.[0];
    if (foreign) throw new Refused(invalid(`The voices on this computer speak English, and cannot say "${foreign}".`));
    if (!/[\p{L}\d]/u.test(text)) throw new Refused(invalid(`There is nothing to say in "${text.slice(0, 40)}".`));
    return {
      title: `Voice: ${shot ? nameOf(shot) : text}`,
      job: { text, voice: voiceFrom(CHARACTERS, voice ?? speechOf(shot).voice ?? NARRATOR), speed },
      model: KOKORO.model,
    };
  },
  async make(job, { settings, signal, saveAsset }) {
    const { wav, seconds } = await runInWorker(jobs, "speak", [settings.voices ?? "", job], signal);
    return { asset: await saveAsset(wav, "voice.wav"), facts: { duration: seconds } };
  },
});
