import { appendFileSync, existsSync, readFileSync, truncateSync } from "node:fs";
import { dirname, isAbsolute, join, relative, resolve } from "node:path";
import { Effect } from "effect";
import type { Api } from "../../../client/sdk/index.ts";
import { SHARED } from "../../../schema/evidence.ts";
import { JsonSource } from "../../platform/json-source.ts";
import { digestOf } from "../../strategies/blueprints/identity.ts";
import { type BenchTask, SUITE, TaskFile } from "../../strategies/suite/suite.ts";
import { attemptTask, type Conditions, NO_MODEL, Result } from "./task.ts";

export interface Evaluation extends Conditions {
  /** Without it, the suite that ships with the product. */
  file?: string;
  resources?: string;
  models: string[];
  concurrency: number;
  /** A file of results so far, to add to. */
  results?: string;
  /** Whether the tasks' projects stay. */
  keep: boolean;
}

function tasksOf({ file }: Evaluation): [string, BenchTask][] {
  if (!file) return Object.entries(SUITE);
  const source = new JsonSource(readFileSync(file));
  const tasks = Object.entries(source.parse(TaskFile, source.value));
  if (tasks.length === 0) throw new Error(`${file} holds no tasks.`);
  return tasks;
}

/** A task file may come from anyone, so it can name only what is in the resource folder. */
function resourceOf(
  id: string,
  { resource }: BenchTask,
  { file = ".", resources = dirname(file) }: Evaluation,
): string | undefined {
  if (!resource) return undefined;
  const inside = relative(resolve(resources), resolve(resources, resource));
  if (inside.startsWith("..") || isAbsolute(inside))
    throw new Error(`Task ${id}: "${resource}" lies outside the resource folder.`);
  if (existsSync(join(resources, inside))) return join(resources, inside);
  throw new Error(`Task ${id}: there is no "${resource}" in ${resources}. Name its folder with --resources.`);
}

/**
 * Reads earlier results. The file's first line records the conditions, so that results under other conditions are never
 * mixed in.
 */
function resume(path: string, setting: string): Result[] {
  const bytes = existsSync(path) ? readFileSync(path) : Buffer.alloc(0);
  const whole = bytes.lastIndexOf("\n") + 1;
  const [heading, ...lines] = String(bytes.subarray(0, whole)).split("\n").slice(0, -1);
  if (bytes.length === 0) appendFileSync(path, `${setting}\n`);
  else if (heading !== setting) {
    throw new Error(
      `${path} does not hold results for these tasks, options and library. Name another file with --results.`,
    );
  } else truncateSync(path, whole);
  return lines.map((line) => Result.parse(JSON.parse(line)));
}

/** What a new project sees: the shared library up to an event, and the mounted ones, which are named by checksum. */
async function libraryState(api: Api): Promise<{ at: number; mounted: string[] }> {
  const { point, strategies } = await api.library.strategies();
  const mounted = strategies.flatMap(({ streams }) => streams.filter((stream) => stream.startsWith("mount:")));
  return { at: point[SHARED] ?? 0, mounted: [...new Set(mounted)].sort() };
}

/** Runs each task that has no result yet, or whose result was an outage. Nothing starts unless all of it can. */
export async function evaluate(
  api: Api,
  evaluation: Evaluation,
  onProgress: (done: number, all: number) => void,
): Promise<Result[]> {
  const { models, concurrency, results: path, keep, library, attempts, seed, judge, usd } = evaluation;
  const tasks = tasksOf(evaluation).map(([id, task]) => ({ id, task, resource: resourceOf(id, task, evaluation) }));
  const wordsOnly = tasks.find(({ task }) => !task.wants);
  if (wordsOnly && models.includes(NO_MODEL))
    throw new Error(
      `Task ${wordsOnly.id} is only words, so it takes a model. Configure one, and name it with --models.`,
    );
  const conditions = { library, attempts, seed, judge, usd };
  const setting = {
    tasks: digestOf(tasks.map(({ id, task }) => [id, task])),
    ...conditions,
    ...(library === "frozen" && (await libraryState(api))),
  };
  const keyOf = ({ task, model }: Pick<Result, "task" | "model">): string => JSON.stringify([task, model]);
  const earlier = path ? resume(path, JSON.stringify(setting)) : [];
  const results = new Map(
    earlier
      .filter(({ model, status }) => models.includes(model) && status !== "outage")
      .map((each) => [keyOf(each), each]),
  );
  const jobs = tasks.flatMap((each) => models.map((model) => ({ ...each, model })));
  onProgress(results.size, jobs.length);
  const work = async ({ id, task, resource, model }: (typeof jobs)[number]): Promise<void> => {
    const { project, ...result } = await attemptTask(api, id, task, resource, model, conditions);
    const kept = { ...result, ...(keep && { project }) };
    if (path) appendFileSync(path, `${JSON.stringify(kept)}\n`);
    onProgress(results.set(keyOf(kept), kept).size, jobs.length);
    if (!keep && project) await api.deleteProject(project);
  };
  const open = jobs.filter(({ id, model }) => !results.has(keyOf({ task: id, model })));
  const failure = await Effect.forEach(open, (job) => Effect.tryPromise(() => work(job)), { concurrency }).pipe(
    Effect.either,
    Effect.runPromise,
  );
  if (failure._tag === "Left") throw failure.left.cause;
  return jobs.flatMap(({ id, model }) => results.get(keyOf({ task: id, model })) ?? []);
}
