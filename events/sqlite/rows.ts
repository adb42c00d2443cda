import type { StoredEvent } from "../store.ts";

export type EventRow = [number, string, number, string, string, string, string | null, string, string, string];

export function fromRow([seq, type, v, actor, at, proposal, closing, data, salt, hash]: EventRow): StoredEvent {
  const event: StoredEvent = { seq, type, v, actor, at, proposal, data, salt, hash };
  if (closing !== null) event.last = true;
  return closing === null || closing === "{}" ? event : Object.assign(event, JSON.parse(closing));
}

export function closingOf({ last, basedOn, intent, manifest }: StoredEvent): string | null {
  if (!last) return null;
  return (basedOn ?? intent ?? manifest) === undefined ? "{}" : JSON.stringify({ basedOn, intent, manifest });
}
