import { Schema } from "effect";
import { clip } from "../../../projections/values/excerpt.ts";
import { ToolFailure } from "../../agents/plugins/tool.ts";
import type { Provider } from "./services.ts";

/** A request that was turned down cost nothing. After any other failure it may have been charged. */
export function failureOf({ model, key }: Provider, status: number | undefined, reason: string): ToolFailure {
  const isRefusal = status !== undefined && status >= 400 && status < 500;
  // A provider may quote the key that it refuses, and every member reads this.
  const said = status === 401 ? "The key was not accepted." : clip(key ? reason.replaceAll(key, "…") : reason, 500);
  const isDown = !isRefusal || status === 401 || status === 429;
  return new ToolFailure(`${model} ${isRefusal ? "refused" : "failed"}: ${said}`, {
    code: isDown ? "unavailable" : "failed",
    usd: isRefusal ? 0 : undefined,
  });
}

export function decodeReply<Value, Encoded>(
  shape: Schema.Schema<Value, Encoded>,
  reply: unknown,
  provider: Provider,
): Value {
  const decoded = Schema.decodeUnknownOption(shape)(reply);
  if (decoded._tag === "None") throw failureOf(provider, undefined, "Its reply does not hold what was asked for.");
  return decoded.value;
}
