import type { LoggedEvent } from "../schema/events.ts";
import { readEvents } from "./read.ts";
import type { Store, Stream } from "./store.ts";

/** The stored log has lost an event that this server had read, so every projection built from it is invalid. */
export class LogDiverged extends Error {
  constructor(stream: string, seq: number) {
    super(
      `Stream ${stream} no longer has the event ${seq} that this server saw. The database has been restored, or has failed over to a standby that was behind.`,
    );
  }
}

/** The events after the `known` head, up to the stream's current head. Undefined if the stream has been removed. */
export async function eventsSince(
  store: Store,
  { id, head, hash }: Stream,
  known: Pick<Stream, "head" | "hash">,
): Promise<LoggedEvent[] | undefined> {
  if (hash === known.hash) return [];
  const events = await readEvents(store, id, known.head - 1, head);
  if (events[0]?.hash === known.hash) return events.slice(1);
  if (await store.stream(id)) throw new LogDiverged(id, known.head);
}
