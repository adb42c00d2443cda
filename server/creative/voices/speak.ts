import { createRequire } from "node:module";
import { join } from "node:path";
import { cuesOf } from "../../../projections/render/film/timing.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { KOKORO } from "./kokoro.ts";

/** Runs Kokoro from the folder that it is installed in. The packages are no dependencies, so their types are stated here. */

export interface DownloadProgress {
  status: string;
  file?: string;
  loaded?: number;
  total?: number;
}

interface Model {
  voices: Record<string, unknown>;
  generate(text: string, options: { voice: string; speed: number }): Promise<{ audio: Float32Array }>;
}

interface Packages {
  "kokoro-js": { KokoroTTS: { from_pretrained(model: string, options: object): Promise<Model> } };
  "@huggingface/transformers": {
    env: { cacheDir: string; localModelPath: string; allowRemoteModels: boolean };
    RawAudio: new (samples: Float32Array, rate: number) => { toWav(): ArrayBuffer };
  };
}

const SAMPLE_RATE = 24_000;
/** Kokoro drops whatever follows its 510th phoneme, and a digit may be spoken as ten. */
const LONGEST_PIECE = 300;

const packageIn = <Name extends keyof Packages>(folder: string, name: Name): Packages[Name] =>
  createRequire(join(folder, "package.json"))(name);

const loaded = new Map<string, Model>();

/** It reaches the network only with `onDownload`. */
export async function loadModel(folder: string, onDownload?: (progress: DownloadProgress) => void): Promise<Model> {
  const models = join(folder, "models");
  Object.assign(packageIn(folder, "@huggingface/transformers").env, {
    cacheDir: models,
    localModelPath: models,
    allowRemoteModels: onDownload !== undefined,
  });
  const options = { dtype: KOKORO.dtype, device: "cpu", progress_callback: onDownload };
  const model =
    loaded.get(folder) ?? (await packageIn(folder, "kokoro-js").KokoroTTS.from_pretrained(KOKORO.model, options));
  loaded.set(folder, model);
  return model;
}

export function piecesOf(text: string): string[] {
  const fits = (piece: string): boolean => piece.replace(/\d/g, "0123456789").length <= LONGEST_PIECE;
  const split = (piece: string, [way, ...finer]: ((whole: string) => string[])[]): string[] =>
    fits(piece) || !way ? [piece] : way(piece).flatMap((part) => split(part, finer));
  const ways = [
    (whole: string) =>
      Array.from(new Intl.Segmenter("en", { granularity: "sentence" }).segment(whole), ({ segment }) => segment),
    (whole: string) => cuesOf(whole, 1).map((cue) => cue.text),
    (whole: string) => whole.split(" "),
  ];
  return text.split("\n").flatMap((line) => split(line, ways).flatMap((piece) => piece.trim() || []));
}

export async function speak(
  folder: string,
  { text, voice, speed }: { text: string; voice: string; speed: number },
): Promise<{ wav: Uint8Array; seconds: number }> {
  const model = await loadModel(folder);
  if (!Object.hasOwn(model.voices, voice))
    throw new Refused(invalid(`There is no voice "${voice}". Use one of ${Object.keys(model.voices).join(", ")}.`));
  const parts: Float32Array[] = [];
  for (const piece of piecesOf(text)) parts.push((await model.generate(piece, { voice, speed })).audio);
  const samples = new Float32Array(await new Blob(parts.map((part) => part.slice())).arrayBuffer());
  const { RawAudio } = packageIn(folder, "@huggingface/transformers");
  return { wav: new Uint8Array(new RawAudio(samples, SAMPLE_RATE).toWav()), seconds: samples.length / SAMPLE_RATE };
}
