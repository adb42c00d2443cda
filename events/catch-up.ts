import type { LoggedEvent } from "../schema/events.ts";
import { readEvents } from "./read.ts";
import type { Store, Stream } from "./store.ts";

/** The log no longer has an event that it once had. Whatever was folded from it is wrong. */
export class LogDiverged extends Error {
  constructor(stream: string, seq: number) {
    super(
      `Stream ${stream} no longer has the event ${seq} that this server saw. The database has been restored, or has failed over to a standby that was behind.`,
    );
  }
}

/** The events that follow the known one, up to the stream's head. Nothing if the stream has been removed. */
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
