import { randomInt, randomUUID } from "node:crypto";
import { toEvents } from "../projections/rules/decide.ts";
import type { Event, Payload } from "../schema/events.ts";
import { GENESIS, seal } from "./chain.ts";
import { inChunks, mapPaced } from "./event-loop.ts";
import { hashAt } from "./read.ts";
import type { Store, StoredEvent, Stream, StreamKind } from "./store.ts";

/**
 * A stream's first events, such as an import's, are split into proposals of this size, since the shared document is
 * trimmed only between proposals.
 */
const EVENTS_PER_PROPOSAL = 1_000;

export const newClientId = (): number => randomInt(1, 2 ** 32);

/** The payloads as one proposal after `head`, which no rule has checked. */
export const record = (events: Payload[], head: number, actor: string, intent?: string): Event[] =>
  toEvents({ id: randomUUID(), events, intent }, head, actor, new Date().toISOString());

interface StreamStart {
  id: string;
  kind: StreamKind;
  actor: string;
  payloads: Payload[];
  intent?: string;
  prefix?: { stream: string; seq: number };
}

/** Starts a stream with all of its first events or not at all, and returns its head. */
export async function beginStream(
  store: Store,
  { id, kind, actor, payloads, intent, prefix }: StreamStart,
): Promise<number> {
  const head = prefix?.seq ?? 0;
  const previous = prefix ? await hashAt(store, prefix.stream, head) : GENESIS;
  if (previous === undefined) throw new Error(`The stream to fork has no event ${head}.`);
  const stored: StoredEvent[] = [];
  await mapPaced(inChunks(payloads, EVENTS_PER_PROPOSAL), (chunk) =>
    stored.push(...seal(stored.at(-1)?.hash ?? previous, record(chunk, head + stored.length, actor, intent)).stored),
  );
  // A client id of its own keeps the stream from ever syncing with a document of the one that it was copied from.
  await store.create({ id, kind, clientId: newClientId() }, { events: stored }, prefix);
  return head + stored.length;
}

/** Appends to a stream that has no `Room`, such as an account's. */
export async function extendStream(
  store: Store,
  { id, head, hash }: Stream,
  actor: string,
  payloads: Payload[],
): Promise<void> {
  await store.append(id, head, { events: seal(hash, record(payloads, head, actor)).stored });
}
