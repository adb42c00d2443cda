import { setTimeout as pause } from "node:timers/promises";
import { Schema } from "effect";
import { decodeReply, failureOf } from "./failure.ts";
import type { Provider } from "./services.ts";

export interface VideoRequest {
  prompt: string;
  images: { url: string; role: "first_frame" | "last_frame" | "reference_image" }[];
  ratio: string;
  resolution: string;
  duration: number;
}

const Fault = Schema.Struct({ message: Schema.String });
const Submitted = Schema.Struct({ id: Schema.String });
const Task = Schema.Struct({
  status: Schema.Literal("queued", "running", "succeeded", "failed", "cancelled", "expired"),
  content: Schema.optional(Schema.NullOr(Schema.Struct({ video_url: Schema.optional(Schema.String) }))),
  error: Schema.optional(Schema.NullOr(Fault)),
});

const MOST_MISSES = 8;

async function call(
  provider: Provider,
  method: string,
  job: string,
  signal?: AbortSignal,
  body?: object,
): Promise<{ status?: number; json: unknown }> {
  try {
    const response = await fetch(
      `${provider.url.replace(/\/$/, "")}/contents/generations/tasks${job && `/${encodeURIComponent(job)}`}`,
      {
        method,
        signal: AbortSignal.any([AbortSignal.timeout(120_000), ...(signal ? [signal] : [])]),
        headers: {
          ...(provider.key && { authorization: `Bearer ${provider.key}` }),
          "content-type": "application/json",
        },
        body: body && JSON.stringify(body),
      },
    );
    return { status: response.status, json: await response.json().catch(() => undefined) };
  } catch {
    signal?.throwIfAborted();
    return { json: { error: { message: "The service did not answer." } } };
  }
}

const reasonIn = (json: unknown, status?: number): string =>
  Schema.is(Schema.Struct({ error: Fault }))(json) ? json.error.message : `Status ${status}.`;

/** Sent once and never again: a second try could start a second job. Returns the job's id. */
export async function submitVideo(
  provider: Provider,
  { prompt, images, ...format }: VideoRequest,
  signal: AbortSignal,
): Promise<string> {
  const content = [
    { type: "text", text: prompt },
    ...images.map(({ url, role }) => ({ type: "image_url", image_url: { url }, role })),
  ];
  const { status, json } = await call(provider, "POST", "", signal, { model: provider.model, content, ...format });
  if (status !== 200) throw failureOf(provider, status, reasonIn(json, status));
  return decodeReply(Submitted, json, provider).id;
}

export const cancelVideo = (provider: Provider, job: string): Promise<unknown> => call(provider, "DELETE", job);

/** Polls until the job has a video or never will. If the service stays out of reach it throws, and the job may live on. */
export async function awaitVideo(
  provider: Provider,
  job: string,
  everySeconds: number,
  signal: AbortSignal,
): Promise<{ url: string } | { ended: string }> {
  for (let misses = 0; ; await pause(everySeconds * 1000 * (1 + misses), undefined, { signal })) {
    const { status, json } = await call(provider, "GET", job, signal);
    if (status === 404) return { ended: "The service no longer knows the job." };
    misses = status === 200 ? 0 : misses + 1;
    if (misses >= MOST_MISSES)
      throw failureOf(provider, undefined, `${reasonIn(json, status)} Run it again to take up the same job.`);
    if (misses > 0) continue;
    const task = decodeReply(Task, json, provider);
    if (task.status === "succeeded" && task.content?.video_url) return { url: task.content.video_url };
    if (task.status !== "queued" && task.status !== "running")
      return { ended: task.error?.message ?? `The job ended as ${task.status}.` };
  }
}
