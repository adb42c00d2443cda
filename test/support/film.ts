import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { pixel } from "./making.ts";
import { scratchFolder } from "./server.ts";

export const run = (program, ...args) =>
  promisify(execFile)(program, args.map(String), { encoding: "buffer", maxBuffer: 2 ** 28 });

/** A file that ffmpeg makes from these arguments. */
export async function recorded(name, ...args) {
  const path = join(scratchFolder(), name);
  await run("ffmpeg", "-v", "error", ...args, path);
  return readFile(path);
}

export const tone = (seconds, name = "tone.wav") => recorded(name, "-f", "lavfi", "-i", `sine=440:d=${seconds}`);

/** Decodes the whole film, which fails at any fault in it, and offers it for questions. */
export async function played(bytes) {
  const path = join(scratchFolder(), "film.mp4");
  await writeFile(path, bytes);
  const read = async (before, ...after) =>
    (await run("ffmpeg", "-v", "error", "-xerror", ...before, "-i", path, ...after, "-")).stdout;
  await read([], "-f", "null");
  const { format, streams } = JSON.parse(
    (await run("ffprobe", "-of", "json", "-show_format", "-show_streams", path)).stdout,
  );
  return {
    seconds: Number(format.duration),
    streams,
    frameAt: (second) => read(["-ss", second], "-frames:v", 1, "-c:v", "png", "-f", "image2pipe"),
    subtitles: async () => `${await read([], "-f", "srt")}`,
    /** The level in dB of one frequency, over a tenth of a second. */
    async levelAt(second, hertz) {
      const bytes = await read(["-ss", second], "-t", 0.1, "-ac", 1, "-ar", 48_000, "-f", "s16le");
      const samples = new Int16Array(new Uint8Array(bytes).buffer);
      const part = (wave) => samples.reduce((sum, value, at) => sum + value * wave((Math.PI * hertz * at) / 24_000), 0);
      return 20 * Math.log10((2 * Math.hypot(part(Math.sin), part(Math.cos))) / samples.length / 2 ** 15);
    },
    async lufs() {
      const { stderr } = await run("ffmpeg", "-i", path, "-af", "ebur128", "-vn", "-f", "null", "-");
      return Number(`${stderr}`.match(/I: +(\S+) LUFS\n/)[1]);
    },
    async loudnessAt(second) {
      const samples = await read(["-ss", second], "-t", 0.1, "-ac", 1, "-f", "s8");
      return Math.max(...new Int8Array(samples));
    },
  };
}

/** Red, green and blue, each as 0 or 1. */
export const colorAt = async (film, second, x = 0.5, y = 0.3) =>
  (await pixel(await film.frameAt(second), x, y)).map((value) => Math.round(value / 255)).join("");
