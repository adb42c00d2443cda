import * as encoding from "lib0/encoding";
import * as Y from "yjs";
import type { LoggedEvent } from "../../../schema/events.ts";

/** lib0's tags for the types of values. */
const OBJECT = 118;
const STRING = 119;
const ASCII_END = 128;

/** lib0 calls a native encoder for every key and string, which costs more than deciding the event did. */
function writeString(encoder: encoding.Encoder, text: string): void {
  const { length } = text;
  // Below this, the length too is one byte.
  if (length < ASCII_END) {
    encoding.verifyLen(encoder, length + 1);
    const { cbuf: bytes, cpos: start } = encoder;
    let count = 0;
    while (count < length && text.charCodeAt(count) < ASCII_END) bytes[start + 1 + count] = text.charCodeAt(count++);
    if (count === length) {
      bytes[start] = length;
      encoder.cpos += length + 1;
      return;
    }
  }
  encoding.writeVarString(encoder, text);
}

/** For JSON values, the same bytes as lib0's `writeAny`. */
function writeJson(encoder: encoding.Encoder, value: unknown): void {
  if (typeof value === "string") {
    encoding.write(encoder, STRING);
    writeString(encoder, value);
  } else if (typeof value === "object" && value !== null && !Array.isArray(value)) {
    const keys = Object.keys(value);
    encoding.write(encoder, OBJECT);
    encoding.writeVarUint(encoder, keys.length);
    for (const key of keys) {
      writeString(encoder, key);
      writeJson(encoder, (value as Record<string, unknown>)[key]);
    }
  } else encoding.writeAny(encoder, value as Parameters<typeof encoding.writeAny>[1]);
}

class Commit extends Y.ContentAny {
  override write(encoder: Y.UpdateEncoderV1, offset: number): void {
    encoder.writeLen(this.arr.length - offset);
    for (const event of this.arr.slice(offset)) writeJson(encoder.restEncoder, event);
  }

  /** Merging would copy the whole window at every commit. */
  override mergeWith(): boolean {
    return false;
  }
}

/** `array.push(events)`, for a document that holds nothing else and has one writer. */
export function pushEvents(transaction: Y.Transaction, array: Y.Array<LoggedEvent>, events: LoggedEvent[]): void {
  if (events.length === 0) return;
  const { clientID, store } = transaction.doc;
  const clock = Y.getState(store, clientID);
  const origin = clock > 0 ? Y.createID(clientID, clock - 1) : null;
  const left = origin && Y.getItem(store, origin);
  const item = new Y.Item(Y.createID(clientID, clock), left, origin, null, null, array, null, new Commit(events));
  item.integrate(transaction, 0);
}
