import { type ChildProcess, fork } from "node:child_process";
import { extname } from "node:path";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { JobReply, JobRequest, Jobs } from "./main.ts";
import { withWorkerSlot } from "./slots.ts";

/** Runs jobs in other processes, where a file that exhausts memory or crashes a decoder takes nothing else with it. */

const HEAP_MIB = 1024;
const LONGEST_JOB_SECONDS = 600;
const IDLE_MS = 60_000;

/** `group` is the module of isolated jobs, or empty for all the others. */
const idle = new Map<ChildProcess, { group: string; timer: NodeJS.Timeout }>();

function acquireWorker(wanted: string): ChildProcess {
  for (const [worker, { group, timer }] of idle) {
    if (group !== wanted) continue;
    clearTimeout(timer);
    idle.delete(worker);
    if (worker.connected) return worker;
  }
  const extension = extname(import.meta.url);
  const worker = fork(new URL(`./main${extension}`, import.meta.url), {
    execArgv: [`--max-old-space-size=${HEAP_MIB}`, ...(extension === ".ts" ? ["--import", "tsx"] : [])],
    serialization: "advanced",
    stdio: ["ignore", "ignore", "ignore", "ipc"],
  });
  worker.unref();
  worker.channel?.unref();
  return worker;
}

function ask(request: JobRequest, group: string, seconds: number, signal?: AbortSignal): Promise<JobReply> {
  const worker = acquireWorker(group);
  return new Promise((resolve, reject) => {
    const release = (): void => {
      clearTimeout(deadline);
      signal?.removeEventListener("abort", stop);
      worker.off("message", done).off("exit", died).off("error", fail);
    };
    const done = (answer: JobReply): void => {
      release();
      idle.set(worker, { group, timer: setTimeout(() => worker.kill(), IDLE_MS).unref() });
      resolve(answer);
    };
    const fail = (reason: unknown): void => {
      release();
      worker.kill("SIGKILL");
      reject(reason);
    };
    const stop = (): void => fail(signal?.reason);
    const died = (): void => fail(new Error(`Its process crashed, or needed more than ${HEAP_MIB} MiB of memory.`));
    const late = tooLarge(`The work was stopped at its limit of ${seconds} seconds.`);
    const deadline = setTimeout(() => fail(new Refused(late)), seconds * 1000);
    signal?.addEventListener("abort", stop);
    worker.on("message", done).on("exit", died).on("error", fail).send(request);
  });
}

type Job<Set extends Jobs, Name extends keyof Set["load"]> = Awaited<ReturnType<Set["load"][Name]>>;

export async function runInWorker<Set extends Jobs, Name extends keyof Set["load"] & string>(
  { module, isIsolated }: Set,
  name: Name,
  args: Parameters<Job<Set, Name>>,
  signal?: AbortSignal,
  seconds = LONGEST_JOB_SECONDS,
): Promise<Awaited<ReturnType<Job<Set, Name>>>> {
  const group = isIsolated ? module : "";
  const reply = await withWorkerSlot(() => ask({ module, name, args }, group, seconds, signal), signal);
  if ("refusal" in reply) throw new Refused(reply.refusal);
  if ("error" in reply) throw new Error(reply.error);
  // The value is a structured clone of what this job returned.
  return reply.value as Awaited<ReturnType<Job<Set, Name>>>;
}
