import { setTimeout as pause } from "node:timers/promises";
import { Schema } from "effect";
import type { MediaProvider, MediaService, VideoRequest } from "../../agents/plugins/providers.ts";
import { decodeReply, failureOf } from "./failure.ts";

const Fault = Schema.Struct({ message: Schema.String });
const Submitted = Schema.Struct({ id: Schema.String });
const Task = Schema.Struct({
  status: Schema.Literal("queued", "running", "succeeded", "failed", "cancelled", "expired"),
  content: Schema.optional(Schema.NullOr(Schema.Struct({ video_url: Schema.optional(Schema.String) }))),
  error: Schema.optional(Schema.NullOr(Fault)),
});

const MOST_MISSES = 8;

async function call(
  service: MediaService,
  method: string,
  job: string,
  signal?: AbortSignal,
  body?: object,
): Promise<{ status?: number; json: unknown }> {
  try {
    const response = await fetch(
      `${service.url.replace(/\/$/, "")}/contents/generations/tasks${job && `/${encodeURIComponent(job)}`}`,
      {
        method,
        signal: AbortSignal.any([AbortSignal.timeout(120_000), ...(signal ? [signal] : [])]),
        headers: {
          ...(service.key && { authorization: `Bearer ${service.key}` }),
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

async function submitVideo(
  service: MediaService,
  { prompt, images, ...format }: VideoRequest,
  signal: AbortSignal,
): Promise<string> {
  const content = [
    { type: "text", text: prompt },
    ...images.map(({ url, role }) => ({ type: "image_url", image_url: { url }, role })),
  ];
  const { status, json } = await call(service, "POST", "", signal, { model: service.model, content, ...format });
  if (status !== 200) throw failureOf(service, status, reasonIn(json, status));
  return decodeReply(Submitted, json, service).id;
}

const cancelVideo = (service: MediaService, job: string): Promise<unknown> => call(service, "DELETE", job);

/** Polls until the job has a video or never will. If the service stays out of reach it throws, and the job may live on. */
async function awaitVideo(
  service: MediaService,
  job: string,
  everySeconds: number,
  signal: AbortSignal,
): Promise<{ url: string } | { ended: string }> {
  for (let misses = 0; ; await pause(everySeconds * 1000 * (1 + misses), undefined, { signal })) {
    const { status, json } = await call(service, "GET", job, signal);
    if (status === 404) return { ended: "The service no longer knows the job." };
    misses = status === 200 ? 0 : misses + 1;
    if (misses >= MOST_MISSES)
      throw failureOf(service, undefined, `${reasonIn(json, status)} Run it again to take up the same job.`);
    if (misses > 0) continue;
    const task = decodeReply(Task, json, service);
    if (task.status === "succeeded" && task.content?.video_url) return { url: task.content.video_url };
    if (task.status !== "queued" && task.status !== "running")
      return { ended: task.error?.message ?? `The job ended as ${task.status}.` };
  }
}

export const seedance: MediaProvider = {
  name: "seedance",
  video: { submit: submitVideo, wait: awaitVideo, cancel: cancelVideo },
};
