import { hash as digest, randomBytes } from "node:crypto";
import type { Event, LoggedEvent } from "../schema/events.ts";
import type { Blob, StoredEvent } from "./store.ts";

export const GENESIS = "0".repeat(64);

export const sha256 = (text: string): string => digest("sha256", text);

export function blobOf(value: unknown): Blob {
  const body = JSON.stringify(value);
  return { hash: sha256(body), body };
}

/**
 * An event's chain hash. It covers only a salted digest of the payload, so the payload and its salt can be erased while
 * the chain still verifies, and the payload cannot be guessed from what is left.
 */
export function linkHash(previous: string, event: Omit<StoredEvent, "hash">): string {
  const { seq, type, v, actor, at, proposal, last, basedOn, intent, manifest, salt, data } = event;
  const envelope = [seq, type, v, actor, at, proposal, last, basedOn, intent, manifest];
  // The JSON of `[previous, envelope, digest]`, written directly: the two hex strings need no escaping.
  return sha256(`["${previous}",${JSON.stringify(envelope)},"${sha256(salt + data)}"]`);
}

const SALT_DIGITS = 32;

/** Links events onto a chain. It gives each its `hash`, and returns them as they are stored and as they are read. */
export function seal(previous: string, events: Event[]): { stored: StoredEvent[]; logged: LoggedEvent[] } {
  const salts = randomBytes((SALT_DIGITS / 2) * events.length).toString("hex");
  const stored: StoredEvent[] = [];
  const logged = events.map((event, index) => {
    const { seq, type, v, actor, at, proposal, last, basedOn, intent, manifest } = event;
    const data = JSON.stringify(event.data);
    const salt = salts.slice(index * SALT_DIGITS, (index + 1) * SALT_DIGITS);
    const row = { seq, type, v, actor, at, proposal, last, basedOn, intent, manifest, data, salt, hash: "" };
    row.hash = linkHash(stored.at(-1)?.hash ?? previous, row);
    stored.push(row);
    return Object.assign(event, { hash: row.hash });
  });
  return { stored, logged };
}
