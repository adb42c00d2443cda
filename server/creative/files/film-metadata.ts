/**
 * An MP4 or QuickTime file is a tree of boxes, each of which begins with its size and a four-letter type. Cameras keep
 * their location, and generators their prompts, in boxes that players do not need.
 */

const METADATA = new Set(["udta", "meta", "uuid"]);
const CONTAINERS = new Set(["moov", "trak"]);
/** Bounds the reads for a file of very many fragments. Its metadata comes before them. */
const MOST_BOXES = 10_000;

interface Span {
  start: number;
  end: number;
}

/** Each span runs from a box's type to its end. A file in another format has none. */
async function metadataIn(file: Blob, { start, end }: Span): Promise<Span[]> {
  const found: Span[] = [];
  for (let [at, count] = [start, 0]; at + 8 <= end && count < MOST_BOXES; count++) {
    const header = Buffer.from(await file.slice(at, at + 16).arrayBuffer());
    const [written, type] = [header.readUInt32BE(), header.toString("latin1", 4, 8)];
    // The size 1 says that 64 bits of size follow, and 0 that the box runs to the end.
    const isLarge = written === 1 && header.length === 16;
    const size = isLarge ? Number(header.readBigUInt64BE(8)) : written || end - at;
    if (size < 8 || at + size > end) break;
    if (CONTAINERS.has(type))
      found.push(...(await metadataIn(file, { start: at + (isLarge ? 16 : 8), end: at + size })));
    else if (METADATA.has(type) && !isLarge) found.push({ start: at + 4, end: at + size });
    at += size;
  }
  return found;
}

/** Turns those boxes into empty `free` ones of the same size, so that nothing moves and nothing is encoded again. */
export async function withoutMetadata(file: Blob): Promise<Blob> {
  const parts: BlobPart[] = [];
  let kept = 0;
  for (const { start, end } of await metadataIn(file, { start: 0, end: file.size })) {
    parts.push(file.slice(kept, start), "free", new Uint8Array(end - start - 4));
    kept = end;
  }
  return new Blob([...parts, file.slice(kept)]);
}
