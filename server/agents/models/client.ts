import OpenAI from "openai";
import { Agent } from "undici";

/** `fetch` gives up on a reply after five minutes, which is less than a model on a CPU may take to read its prompt. */
const patient = { dispatcher: new Agent({ headersTimeout: 0 }) } as OpenAI["fetchOptions"];

interface Service {
  url: string;
  key?: string;
  timeoutSeconds?: number;
}

/**
 * Left to itself, the client would send the environment's OpenAI credentials to whatever server is named. It would also
 * retry, without an idempotency key, what may be charged each time.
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
    fetchOptions: patient,
    logLevel: "off",
  });
