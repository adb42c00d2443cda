import { Data } from "effect";
import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { clip } from "../../../projections/values/excerpt.ts";
import { messageOf } from "../../../schema/refusal.ts";
import type { Profile } from "../settings/settings.ts";

interface Fault {
  message: string;
  /** Whether the provider may have done work that it will bill. */
  mayCost: boolean;
}

/** The same request may succeed later. `waitMs` comes from the provider's Retry-After header. */
export class ModelUnavailable extends Data.TaggedError("ModelUnavailable")<Fault & { waitMs?: number }> {}
export class PromptTooLong extends Data.TaggedError("PromptTooLong")<Fault> {}
/** Asking again would not help. */
export class ModelRefused extends Data.TaggedError("ModelRefused")<Fault> {}

export type ModelFault = ModelUnavailable | PromptTooLong | ModelRefused;

export const cutShort = (): Error => new Error("Its answer was cut short.");

/** How OpenAI, llama.cpp, vLLM, Anthropic and Gemini each say that a prompt is too long. */
const OVERFLOW = /context[ _](length|size|window)|prompt is too long|exceeds the maximum number of tokens/i;

const isTransient = ({ status, code }: APIError): boolean =>
  code !== "insufficient_quota" && (status === undefined || [408, 409, 429].includes(status) || status >= 500);

/** The message goes into the log, and providers quote keys, so the key is taken out. */
export function faultOf(error: unknown, { name, key }: Profile): ModelFault {
  const unreached = error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError);
  const words = unreached ? "Its server could not be reached. Check the profile's URL." : messageOf(error);
  const message = `The model "${name}" failed: ${clip(key ? words.replaceAll(key, "[key]") : words, 600)}`;
  if (!(error instanceof APIError)) return new ModelUnavailable({ message, mayCost: true });
  const fault = { message, mayCost: !unreached && error.status === undefined };
  if (error.status === 413 || OVERFLOW.test(`${error.code} ${error.type} ${error.message}`))
    return new PromptTooLong(fault);
  if (!isTransient(error)) return new ModelRefused(fault);
  const asked = Number(error.headers?.get("retry-after") ?? Number.NaN);
  return new ModelUnavailable({ ...fault, waitMs: asked >= 0 ? asked * 1_000 : undefined });
}
