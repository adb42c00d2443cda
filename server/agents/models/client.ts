import OpenAI from "openai";
import { Agent } from "../../platform/undici.ts";

/** `fetch` gives up on a reply after five minutes, which is less than a model on a CPU may take to read its prompt. */
const noHeaderTimeout = { dispatcher: new Agent({ headersTimeout: 0 }) } as OpenAI["fetchOptions"];

interface Service {
  url: string;
  key?: string;
  timeoutSeconds?: number;
}

/**
 * Sets every credential and turns retries off. By default the OpenAI client would send the environment's credentials to
 * whatever server is named, and retry billable requests without an idempotency key.
 */
export const clientFor = ({ url, key, timeoutSeconds = 600 }: Service): OpenAI =>
  new OpenAI({
    baseURL: url,
    apiKey: key || "none",
    adminAPIKey: null,
    organization: null,
    project: null,
    defaultHeaders: key ? {} : { authorization: null },
    maxRetries: 0,
    timeout: Math.ceil(timeoutSeconds * 1_000),
    fetchOptions: noHeaderTimeout,
    logLevel: "off",
  });
