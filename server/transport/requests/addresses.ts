import { isIP } from "node:net";
import { forbidden, type Refusal } from "../../../schema/refusal.ts";

export interface Addresses {
  /** The name or address that the server listens on. */
  host: string;
  /** The origin under which a proxy serves it. */
  publicUrl?: string;
  /** Other origins whose pages may call it, or "*". */
  origins?: string[];
}

/** No page elsewhere can make a browser reach this server under one of these, as it can under a name of its own. */
const isBeyondRebinding = (hostname: string): boolean =>
  isIP(hostname.replace(/^\[|\]$/g, "")) !== 0 || /(^|\.)localhost$/.test(hostname);

/** Checks a request's Host and Origin headers. Programs other than browsers send no Origin. */
export function checkAddress(
  { host, publicUrl, origins = [] }: Addresses,
  asked: { host?: string; origin?: string },
): Refusal | undefined {
  const target = URL.parse(`http://${asked.host ?? ""}`);
  const isKnown =
    target &&
    (isBeyondRebinding(target.hostname) ||
      target.hostname === host.toLowerCase() ||
      target.hostname === URL.parse(publicUrl ?? "")?.hostname);
  if (!isKnown) return forbidden("This server does not go by the name in the Host header. Set PENTIMENTO_PUBLIC_URL.");
  const { origin } = asked;
  if (origin === undefined || origin === publicUrl || origins.includes(origin) || origins.includes("*")) return;
  // Behind a proxy, the public host under another scheme is another origin.
  if (origin === target.origin && target.hostname !== URL.parse(publicUrl ?? "")?.hostname) return;
  return forbidden("Pages on this origin may not call the server. Add it to PENTIMENTO_ALLOWED_ORIGINS.");
}
