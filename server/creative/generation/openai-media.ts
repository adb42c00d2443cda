import { Schema } from "effect";
import type OpenAI from "openai";
import { APIError, toFile } from "openai";
import { clientFor } from "../../agents/models/client.ts";
import { decodeReply, failureOf } from "./failure.ts";
import type { Provider } from "./services.ts";

export interface ImageUpload {
  bytes: Uint8Array;
  format: string;
}

export interface ImageRequest {
  prompt: string;
  size: "1024x1024" | "1536x1024" | "1024x1536" | "auto";
  /** In order. A mask applies to the first, and is transparent where that may change. */
  images: ImageUpload[];
  mask?: ImageUpload;
}

const Images = Schema.Struct({ data: Schema.NonEmptyArray(Schema.Struct({ b64_json: Schema.Uint8ArrayFromBase64 })) });
const Spoken = Schema.Struct({
  choices: Schema.NonEmptyArray(
    Schema.Struct({ message: Schema.Struct({ audio: Schema.Struct({ data: Schema.Uint8ArrayFromBase64 }) }) }),
  ),
});

async function paid<Reply>(provider: Provider, request: (client: OpenAI) => Promise<Reply>): Promise<Reply> {
  return request(clientFor(provider)).catch((error) => {
    throw failureOf(provider, error instanceof APIError ? error.status : undefined, error.message);
  });
}

export async function requestImage(
  provider: Provider,
  { prompt, size, images, mask }: ImageRequest,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const fileOf = ({ bytes, format }: ImageUpload, name: string) =>
    toFile(bytes, `${name}.${format}`, { type: `image/${format}` });
  const asked = { model: provider.model, prompt, size };
  const reply = await paid(provider, async (client) => {
    if (images.length === 0) return client.images.generate(asked, { signal });
    const image = await Promise.all(images.map((upload, index) => fileOf(upload, `image-${index + 1}`)));
    return client.images.edit({ ...asked, image, ...(mask && { mask: await fileOf(mask, "mask") }) }, { signal });
  });
  return decodeReply(Images, reply, provider).data[0].b64_json;
}

export interface SpeechRequest {
  api: "chat" | "speech";
  text: string;
  voice: string;
  manner?: string;
}

export async function requestSpeech(
  provider: Provider,
  { api, text, voice, manner }: SpeechRequest,
  signal: AbortSignal,
): Promise<Uint8Array> {
  const { model } = provider;
  if (api === "speech") {
    return paid(provider, async ({ audio }) => {
      const response = await audio.speech.create(
        { model, voice, input: text, instructions: manner, response_format: "wav" },
        { signal },
      );
      return new Uint8Array(await response.arrayBuffer());
    });
  }
  const direction =
    `Read the user's message aloud, word for word. Do not answer it or add to it. ${manner ?? ""}`.trim();
  const messages = [
    { role: "system" as const, content: direction },
    { role: "user" as const, content: text },
  ];
  const reply = await paid(provider, ({ chat }) =>
    chat.completions.create(
      { model, messages, modalities: ["text", "audio"], audio: { voice, format: "wav" } },
      { signal },
    ),
  );
  return decodeReply(Spoken, reply, provider).choices[0].message.audio.data;
}
