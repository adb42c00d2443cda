import type { Blank } from "./film-metadata.ts";

/** An MP4 or QuickTime file is a tree of boxes, each of which begins with its size and a four-letter type. */

const METADATA = new Set(["udta", "meta", "uuid"]);
const CONTAINERS = new Set(["moov", "trak", "mdia", "minf", "stbl"]);
/** The kinds of track that a player uses: picture, transparency, sound, subtitles and time code. */
const PLAYED = new Set(["vide", "auxv", "soun", "sbtl", "subt", "text", "clcp", "tmcd"]);
/** Bounds the reads for a file of very many fragments. Its metadata comes before them. */
const MOST_BOXES = 10_000;

/** `start` and `end` are those of its content. */
interface Box {
  type: string;
  typeAt: number;
  start: number;
  end: number;
}

const read = async (file: Blob, start: number, end: number): Promise<Buffer> =>
  Buffer.from(await file.slice(start, end).arrayBuffer());

/** Each container comes before what it holds. A file in another format has no boxes. */
async function boxesIn(file: Blob, start: number, end: number, depth = 0): Promise<Box[]> {
  const found: Box[] = [];
  for (let at = start; at + 8 <= end && found.length < MOST_BOXES; ) {
    const header = await read(file, at, at + 16);
    const [written, type] = [header.readUInt32BE(), header.toString("latin1", 4, 8)];
    // The size 1 says that 64 bits of size follow, and 0 that the box runs to the end.
    const isLarge = written === 1 && header.length === 16;
    const size = isLarge ? Number(header.readBigUInt64BE(8)) : written || end - at;
    const box = { type, typeAt: at + 4, start: at + (isLarge ? 16 : 8), end: at + size };
    if (box.end < box.start || box.end > end) break;
    found.push(box);
    if (CONTAINERS.has(type) && depth < CONTAINERS.size)
      found.push(...(await boxesIn(file, box.start, box.end, depth + 1)));
    at = box.end;
  }
  return found;
}

/** Where the samples of a data track lie, such as a phone's locations. A track that is played has none. */
async function dataOf(file: Blob, track: Box[]): Promise<Blank[]> {
  const box = (wanted: string): Box | undefined => track.find(({ type }) => type === wanted);
  const content = async (type: string): Promise<Buffer> => read(file, box(type)?.start ?? 0, box(type)?.end ?? 0);
  const handler = (await content("hdlr")).toString("latin1", 8, 12);
  if (!handler || PLAYED.has(handler)) return [];
  const isWide = Boolean(box("co64"));
  const [offsets, runs, sizes] = await Promise.all([
    content(isWide ? "co64" : "stco"),
    content("stsc"),
    content("stsz"),
  ]);
  const at = (table: Buffer, word: number): number => (4 * word + 4 <= table.length ? table.readUInt32BE(4 * word) : 0);

  // Samples lie together in chunks. A run gives its first chunk, from 1, and how many samples each of its chunks has.
  const blanks: Blank[] = [];
  const chunks = Math.min(at(offsets, 1), offsets.length / 4);
  for (let [chunk, run, sample] = [0, 0, 0]; chunk < chunks; chunk++) {
    if (at(runs, 5 + 3 * run) === chunk + 1) run++;
    const [count, sameSize] = [at(runs, 3 + 3 * run), at(sizes, 1)];
    const start = isWide ? at(offsets, 2 + 2 * chunk) * 2 ** 32 + at(offsets, 3 + 2 * chunk) : at(offsets, 2 + chunk);
    let end = start + count * sameSize;
    for (const last = Math.min(sample + count, sizes.length / 4); !sameSize && sample < last; sample++)
      end += at(sizes, 3 + sample);
    blanks.push({ start, end });
  }
  return blanks;
}

/** Tags become empty `free` boxes, and data tracks keep their place with empty samples. */
export async function blanksOfMp4(file: Blob): Promise<Blank[]> {
  const boxes = await boxesIn(file, 0, file.size);
  const blanks: Blank[][] = [];
  for (const { type, typeAt, start, end } of boxes) {
    if (METADATA.has(type))
      blanks.push([
        { start: typeAt, end: typeAt + 4, head: Buffer.from("free") },
        { start, end },
      ]);
    if (type === "trak")
      blanks.push(
        await dataOf(
          file,
          boxes.filter((box) => box.start > start && box.end <= end),
        ),
      );
  }
  return blanks.flat();
}
