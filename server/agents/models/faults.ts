import { APIConnectionError, APIConnectionTimeoutError, APIError } from "openai";
import { clip } from "../../../projections/values/excerpt.ts";
import type { Profile } from "../settings/settings.ts";

/** Why a model gave no answer, and what can be done about it. */
export class ModelFault extends Error {
  remedy: "retry" | "shorten" | "none" = "none";
  /** Whether the provider may have done work that it will bill. */
  mayCost = true;
  /** How long the provider asked to be left alone. */
  waitMs?: number;
}

export const cutShort = (): Error => new Error("Its answer was cut short.");

/** How OpenAI, llama.cpp, vLLM, Anthropic and Gemini each say it. */
const OVERFLOW = /context[ _](length|size|window)|prompt is too long|exceeds the maximum number of tokens/i;

function remedyFor({ status, code, type, message }: APIError): ModelFault["remedy"] {
  if (status === 413 || OVERFLOW.test(`${code} ${type} ${message}`)) return "shorten";
  if (code === "insufficient_quota") return "none";
  return status === undefined || status === 408 || status === 409 || status === 429 || status >= 500 ? "retry" : "none";
}

/** The message goes into the log, and providers quote keys, so the key is taken out. */
export function faultOf(error: Error, { name, key }: Profile): ModelFault {
  const unreached = error instanceof APIConnectionError && !(error instanceof APIConnectionTimeoutError);
  const words = unreached ? "Its server could not be reached. Check the profile's URL." : error.message;
  const fault = new ModelFault(
    `The model "${name}" failed: ${clip(key ? words.replaceAll(key, "[key]") : words, 600)}`,
  );
  fault.remedy = error instanceof APIError ? remedyFor(error) : "retry";
  if (!(error instanceof APIError)) return fault;
  fault.mayCost = !unreached && error.status === undefined;
  const asked = Number(error.headers?.get("retry-after") ?? Number.NaN);
  if (asked >= 0) fault.waitMs = asked * 1_000;
  return fault;
}
