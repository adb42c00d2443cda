import { STATUS_CODES } from "node:http";
import type { RefusalCode } from "../../../schema/refusal.ts";

const STATUSES = {
  invalid: 400,
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  rate_limited: 429,
  internal: 500,
  unavailable: 503,
} as const satisfies Record<RefusalCode | "internal", number>;

/** An RFC 9457 problem document. */
export function problem(
  { code, detail }: { code: keyof typeof STATUSES; detail: string },
  more: object = {},
): Response {
  const status = STATUSES[code];
  const headers = new Headers({ "content-type": "application/problem+json" });
  if (status === 401) headers.set("www-authenticate", "Bearer");
  if (status === 429 || status === 503) headers.set("retry-after", "1");
  const body = { type: "about:blank", title: STATUS_CODES[status], status, code, detail, ...more };
  return new Response(JSON.stringify(body), { status, headers });
}
