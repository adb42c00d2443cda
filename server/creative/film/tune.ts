import * as z from "zod";

/** The notation of `synthesize_sound`. */

export const LONGEST_SOUND_SECONDS = 120;
const [LOWEST_HZ, HIGHEST_HZ] = [20, 10_000];
const [REST, HOLD] = [".", "-"];
/** Each letter's place is its number of semitones above C. */
const SCALE = "C D EF G A B";

/** NaN if the word is neither a note nor a number. */
function hertzOf(word: string): number {
  const [, letter, accidental, octave] = word.match(/^([A-G])([#b]?)(\d)$/) ?? [];
  if (!letter) return Number(word);
  const semitones = SCALE.indexOf(letter) + (accidental === "#" ? 1 : accidental === "b" ? -1 : 0);
  return 440 * 2 ** (Number(octave) - 4 + (semitones - 9) / 12);
}

const wordsOf = (notes: string): string[] => notes.trim().split(/\s+/);
const isPlayable = (word: string): boolean =>
  word === REST || word === HOLD || (hertzOf(word) >= LOWEST_HZ && hertzOf(word) <= HIGHEST_HZ);

export const Layer = z.strictObject({
  wave: z.enum(["sine", "reed", "pluck", "bell", "noise"]),
  notes: z
    .string()
    .max(2_000)
    .superRefine((notes, context) => {
      const word = wordsOf(notes).find((each) => !isPlayable(each));
      if (word !== undefined)
        context.addIssue(
          `"${word.slice(0, 20)}" is not a note such as F#4, ${LOWEST_HZ} to ${HIGHEST_HZ} Hz, "${REST}" or "${HOLD}".`,
        );
    })
    .describe('One for each beat, as in "A3 - F#4 . 880": a note or Hz; - holds, . rests'),
  beat: z.number().min(0.02).max(LONGEST_SOUND_SECONDS).default(0.5).describe("In seconds"),
  swell: z.number().min(0.005).max(30).default(0.005).describe("Seconds to fade each note in and out"),
  glide: z.number().min(-48).max(48).default(0).describe("Semitones over each note"),
  volume: z.number().min(0.01).max(1).default(1),
});
export type Layer = z.infer<typeof Layer>;

export interface Tone {
  hertz: number;
  at: number;
  seconds: number;
}

export const secondsOf = (layers: Layer[]): number =>
  Math.round(1_000 * Math.max(...layers.map(({ notes, beat }) => wordsOf(notes).length * beat))) / 1_000;

export const tonesOf = ({ notes, beat }: Layer): Tone[] =>
  wordsOf(notes).flatMap((word, index, words) => {
    if (word === REST || word === HOLD) return [];
    let beats = 1;
    while (words[index + beats] === HOLD) beats++;
    return { hertz: hertzOf(word), at: index * beat, seconds: beats * beat };
  });
