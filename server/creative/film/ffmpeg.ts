import { execFile } from "node:child_process";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { isAbsolute, join } from "node:path";
import { pipeline } from "node:stream/promises";
import { promisify } from "node:util";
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

/** The same inputs give the same bytes, so an unchanged shot keeps its hash. */
export const EXACT = ["-map_metadata", "-1", "-fflags", "+bitexact", "-flags", "+bitexact"];
export const AAC = ["-c:a", "aac", "-b:a", "160k", "-movflags", "+faststart"];
export const H264 = "-c:v libx264 -preset veryfast -crf 19 -threads 2 -colorspace smpte170m".split(" ");
/** Ends a `scale` filter. Cameras record in BT.709, and every part of a film is marked as BT.601. */
export const FILM_COLORS = "out_color_matrix=bt601:out_range=tv,format=yuv420p";
export const STEREO = "aresample=48000,aformat=channel_layouts=stereo";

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

/** The last line of the program's errors, without the paths on this server that it was given. */
function reasonIn(errors: string, paths: string[]): string {
  if (/not on whitelist/.test(errors)) return "its format is not read. Convert it to MP4 or MP3.";
  if (/No such filter: 'zscale'/.test(errors)) return "it is HDR video, which needs an ffmpeg built with libzimg.";
  const line = errors.trim().split("\n").at(-1) ?? "";
  return paths.reduce((rest, path) => rest.replaceAll(path, "the file"), line).replace(/^.*(?:: |\] )/, "");
}

function start(program: "ffmpeg" | "ffprobe", args: string[], what: string, { folder, env, signal }: WorkFolder) {
  const options = { cwd: folder, signal, killSignal: "SIGKILL", maxBuffer: 2 ** 26 } as const;
  const running = promisify(execFile)(findProgram(program, env) ?? program, ["-v", "error", ...args], options);
  const output = running.then(
    ({ stdout }) => stdout,
    (error) => {
      signal.throwIfAborted();
      const reason = reasonIn(`${error.stderr || error.code || error.signal}`, [...args.filter(isAbsolute), folder]);
      throw new Refused(invalid(`"${what}" cannot be processed: ${reason}`));
    },
  );
  return { input: running.child.stdin, output };
}

export const ffmpeg = (args: string[], what: string, workFolder: WorkFolder): Promise<string> =>
  withWorkerSlot(() => start("ffmpeg", ["-nostdin", "-y", ...args], what, workFolder).output, workFolder.signal);

export const ffprobe = (args: string[], what: string, workFolder: WorkFolder): Promise<string> =>
  withWorkerSlot(() => start("ffprobe", args, what, workFolder).output, workFolder.signal);

/**
 * Feeds ffmpeg no faster than it reads, so memory stays flat. It takes no worker slot: whatever makes the bytes holds
 * one already, and two such jobs would wait for each other.
 */
export async function feedFfmpeg(
  bytes: AsyncIterable<Uint8Array>,
  args: string[],
  what: string,
  workFolder: WorkFolder,
): Promise<void> {
  const { input, output } = start("ffmpeg", ["-y", ...args], what, workFolder);
  const [fed, encoded] = await Promise.allSettled([input && pipeline(bytes, input), output]);
  // A source that fails makes ffmpeg fail, and an ffmpeg that fails breaks the pipe. The first failure is the cause.
  if (fed.status === "rejected" && (fed.reason instanceof Refused || encoded.status === "fulfilled")) throw fed.reason;
  if (encoded.status === "rejected") throw encoded.reason;
}
