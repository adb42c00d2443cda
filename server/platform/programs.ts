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
      "google-chrome-stable",
      "chrome",
      "microsoft-edge",
      "/opt/google/chrome/chrome",
      "/opt/microsoft/msedge/msedge",
      "/snap/bin/chromium",
      ...["/Applications", "$HOME/Applications"].flatMap((folder) =>
        ["Google Chrome", "Microsoft Edge", "Chromium"].map((name) => `${folder}/${name}.app/Contents/MacOS/${name}`),
      ),
      ...["$LOCALAPPDATA", "$PROGRAMFILES", "$PROGRAMFILES(X86)"].flatMap((folder) =>
        ["Google/Chrome/Application/chrome", "Microsoft/Edge/Application/msedge", "Chromium/Application/chrome"].map(
          (file) => `${folder}/${file}.exe`,
        ),
      ),
    ],
  },
};
type Program = keyof typeof PROGRAMS;

/** Fills in the variable that a path starts with, such as `$HOME`. Windows spells variable names in any case. */
function expand(name: string, env: Environment): string[] {
  const [, variable, rest] = name.match(/^\$([^/]+)(.*)/) ?? [];
  if (!variable) return [name];
  return Object.entries(env).flatMap(([key, folder]) =>
    key.toUpperCase() === variable && folder ? folder + rest : [],
  );
}

export function findProgram(program: Program, env: Environment): string | undefined {
  const { variable, names } = PROGRAMS[program];
  const given = env[variable];
  const found = (given ? [given] : names.flatMap((name) => expand(name, env)))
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
