import { hash as digest, randomBytes } from "node:crypto";
import type { Event, LoggedEvent } from "../schema/events.ts";
import type { Blob, StoredEvent } from "./store.ts";

export const GENESIS = "0".repeat(64);

export const sha256 = (text: string): string => digest("sha256", text);

export function blobOf(value: unknown): Blob {
  const body = JSON.stringify(value);
  return { hash: sha256(body), body };
}

/** An event's chain hash. It covers a salted digest of the payload, so once the salt is gone it confirms no guess. */
export function linkHash(previous: string, event: Omit<StoredEvent, "hash">): string {
  const { seq, type, v, actor, at, proposal, last, basedOn, intent, manifest, salt, data } = event;
  const envelope = [seq, type, v, actor, at, proposal, last, basedOn, intent, manifest];
  // The JSON of `[previous, envelope, digest]`, written directly: the two hex strings need no escaping.
  return sha256(`["${previous}",${JSON.stringify(envelope)},"${sha256(salt + data)}"]`);
}

const SALT_DIGITS = 32;

/** The salt of an event that an erasure has rewritten. The event keeps the hash that it had. */
export const ERASED_SALT = "e".repeat(SALT_DIGITS);

/**
 * Follows a chain from its start. A rewritten event no longer matches its hash, so all such events are summed up in a
 * seal, which the latest `content.erased` event must carry. That event is in the chain, and so covers them again.
 */
export class ChainReader {
  hash = GENESIS;
  seal = GENESIS;
  /** The first rewritten event that no erasure so far accounts for. A sound log ends with none. */
  unsealed?: number;

  /** Takes the next event, and returns false if it does not match its hash. */
  follow(event: StoredEvent): boolean {
    const link = linkHash(this.hash, event);
    this.hash = event.hash;
    if (event.salt === ERASED_SALT) {
      this.seal = sha256(this.seal + link + event.hash);
      this.unsealed ??= event.seq;
      return true;
    }
    if (link !== event.hash) return false;
    if (event.type === "content.erased" && JSON.parse(event.data).seal === this.seal) this.unsealed = undefined;
    return true;
  }
}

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
