import { mapPaced } from "./event-loop.ts";

/** About a millisecond of `JSON.stringify`. */
const PIECE_LENGTH = 100_000;

/** The JSON of an array's items, without the brackets, indented as for a field of a top-level object. */
function* itemPieces(items: unknown[], indent: string): Generator<string> {
  for (let start = 0, count = 1; start < items.length; ) {
    const json = JSON.stringify([items.slice(start, start + count)], null, indent);
    const inner = json.slice(json.indexOf("[", 1) + 1, json.lastIndexOf("]", json.length - 2)).trimEnd();
    yield start > 0 ? `,${inner}` : inner;
    start += count;
    if (json.length < PIECE_LENGTH) count *= 2;
  }
}

/** Joined, these are `JSON.stringify(record, null, indent)`. Each list of the record is written a piece at a time. */
export function* jsonPieces(record: object, indent = ""): Generator<string> {
  const members = Object.entries(record).filter(([, value]) => value !== undefined);
  const newline = indent && "\n";
  yield "{";
  for (const [index, [key, value]] of members.entries()) {
    const items = Array.isArray(value) ? value : [];
    const json = JSON.stringify({ [key]: items.length > 0 ? [] : value }, null, indent);
    const member = (index > 0 ? "," : "") + json.slice(1, -1).trimEnd();
    if (items.length === 0) yield member;
    else {
      yield member.slice(0, -1);
      yield* itemPieces(items, indent);
      yield `${newline}${indent}]`;
    }
  }
  yield members.length > 0 ? `${newline}}` : "}";
}

/** `jsonPieces` joined into one buffer, yielding to the event loop on the way. */
export const jsonPaced = async (record: object, indent = ""): Promise<Buffer<ArrayBuffer>> =>
  Buffer.concat(await mapPaced(jsonPieces(record, indent), (piece) => Buffer.from(piece)));
