import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import * as z from "zod";
import { FRAME_RATE } from "../../../projections/render/film/timing.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { findProgram } from "../../platform/programs.ts";
import { withWorkerSlot } from "../../platform/workers/slots.ts";

/** One job's use of ffmpeg. It works in a folder of its own, and no user's words are ever among its arguments. */
export interface WorkFolder {
  folder: string;
  env: Readonly<Record<string, string | undefined>>;
  signal: AbortSignal;
}

export interface MediaFile {
  path: string;
  name: string;
}

const Probe = z.object({
  format: z.object({ duration: z.coerce.number().optional() }),
  streams: z.array(
    z.object({ codec_type: z.string(), disposition: z.object({ attached_pic: z.number() }).partial().optional() }),
  ),
});

export async function inWorkFolder<Result>(
  { env, signal }: Omit<WorkFolder, "folder">,
  work: (workFolder: WorkFolder) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "pentimento-film-"));
  return work({ folder, env, signal }).finally(() => rm(folder, { recursive: true, force: true, maxRetries: 3 }));
}

/** An upload is opened only as one of these formats. A playlist could name any other file on the disk. */
export const inputArguments = ({ path }: MediaFile): string[] => [
  "-format_whitelist",
  "mov,matroska,avi,mpegts,mp3,wav,ogg,flac,aac,aiff",
  "-i",
  path,
];

/**
 * The input for a video from `start` on, and the filter that its picture goes through first. An exact seek would drop
 * the frame that is showing then, which in a screen recording, or under a longer sound, may be the last.
 */
export const playedFrom = (video: MediaFile, start: number): { input: string[]; filter: string } => ({
  input: ["-noaccurate_seek", "-ss", `${start}`, ...inputArguments(video)],
  filter: `fps=${FRAME_RATE},tpad=stop=-1:stop_mode=clone,trim=start=0`,
});

function run(
  program: "ffmpeg" | "ffprobe",
  args: string[],
  what: string,
  { folder, env, signal }: WorkFolder,
): Promise<string> {
  return withWorkerSlot(async () => {
    const options = { cwd: folder, signal, killSignal: "SIGKILL", maxBuffer: 2 ** 26 } as const;
    const running = promisify(execFile)(findProgram(program, env) ?? program, ["-v", "error", ...args], options);
    const { stdout } = await running.catch((error) => {
      signal.throwIfAborted();
      if (/not on whitelist/.test(error.stderr))
        throw new Refused(invalid(`"${what}" cannot be processed: its format is not read. Convert it to MP4 or MP3.`));
      // A line may begin with the file's path on the server, which users must not see.
      const reason = `${error.stderr || error.code}`.trim().split("\n").at(-1)?.split(": ").at(-1);
      throw new Refused(invalid(`"${what}" cannot be processed: ${reason}`));
    });
    return stdout;
  }, signal);
}

export const ffmpeg = (args: string[], what: string, workFolder: WorkFolder): Promise<string> =>
  run("ffmpeg", ["-nostdin", "-y", ...args], what, workFolder);

export async function probe(
  file: MediaFile,
  needs: "video" | "audio",
  workFolder: WorkFolder,
): Promise<{ seconds: number; hasSound: boolean }> {
  const { format, streams } = Probe.parse(
    JSON.parse(
      await run(
        "ffprobe",
        ["-of", "json", "-show_format", "-show_streams", ...inputArguments(file)],
        file.name,
        workFolder,
      ),
    ),
  );
  const has = (type: string): boolean =>
    streams.some(({ codec_type, disposition }) => codec_type === type && !disposition?.attached_pic);
  if (!has(needs)) throw new Refused(invalid(`"${file.name}" holds no ${needs}.`));
  // A browser's recording has no duration in its header, so it has to be measured.
  const measure = async (): Promise<number> => {
    const report = await ffmpeg(
      [...inputArguments(file), "-c", "copy", "-progress", "-", "-f", "null", "-"],
      file.name,
      workFolder,
    );
    return Number([...report.matchAll(/out_time_us=(\d+)/g)].at(-1)?.[1] ?? 0) / 1e6;
  };
  const seconds = format.duration || (await measure());
  // Newer versions of ffmpeg would loop empty music for ever.
  if (needs === "audio" && seconds <= 0) throw new Refused(invalid(`"${file.name}" holds no audio.`));
  return { seconds, hasSound: has("audio") };
}
