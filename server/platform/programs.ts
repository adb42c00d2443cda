import { resolve } from "node:path";
import which from "which";

type Environment = Readonly<Record<string, string | undefined>>;

const PROGRAMS = {
  ffmpeg: { variable: "PENTIMENTO_FFMPEG", names: ["ffmpeg"] },
  ffprobe: { variable: "PENTIMENTO_FFPROBE", names: ["ffprobe"] },
  Chromium: {
    variable: "PENTIMENTO_CHROMIUM",
    names: [
      "chromium",
      "chromium-browser",
      "google-chrome",
      "chrome",
      "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
  },
};
type Program = keyof typeof PROGRAMS;

export function findProgram(program: Program, env: Environment): string | undefined {
  const { variable, names } = PROGRAMS[program];
  const given = env[variable];
  const found = (given ? [given] : names)
    .map((name) => which.sync(name, { nothrow: true, path: env.PATH }))
    .find(Boolean);
  // The path must be absolute, since ffmpeg is started in another working directory.
  return found ? resolve(found) : undefined;
}

/** Advice on installing the first of these programs that is missing. */
export function adviceOn(programs: Program[], env: Environment): string | undefined {
  const missing = programs.find((program) => !findProgram(program, env));
  return missing && `Install ${missing}, or set ${PROGRAMS[missing].variable} to its path.`;
}
