import { createEncoder, toUint8Array, writeVarString, writeVarUint } from "lib0/encoding";
import * as Y from "yjs";
import type { LoggedEvent } from "../../schema/events.ts";
import { EVENTS_ARRAY } from "../../schema/wire.ts";

/** A Yjs update that fills the clocks of the first `seq` events with one deleted item. */
export function skipEvents(clientId: number, seq: number): Uint8Array {
  const update = createEncoder();
  const write = (...values: number[]): void => {
    for (const value of values) writeVarUint(update, value);
  };
  const DELETED_CONTENT = 1;
  const IN_ROOT_TYPE = 1;
  // One client with one item, from clock 0.
  write(1, 1, clientId, 0, DELETED_CONTENT, IN_ROOT_TYPE);
  writeVarString(update, EVENTS_ARRAY);
  write(seq);
  // The delete set: one client with one range.
  write(1, clientId, 1, 0, seq);
  return toUint8Array(update);
}

/**
 * Makes `doc` a window on a log that opens after event `seq`. The Yjs clock equals the seq, so every copy of the document
 * gives an event the same item id.
 */
export function openWindow(doc: Y.Doc, clientId: number, seq: number): Y.Array<LoggedEvent> {
  if (seq > 0) Y.applyUpdate(doc, skipEvents(clientId, seq));
  return doc.getArray(EVENTS_ARRAY);
}
