import { blanksOfMatroska, isMatroska } from "./matroska-metadata.ts";
import { blanksOfMp4 } from "./mp4-metadata.ts";

/** Cameras keep their location, and generators their prompts, in parts of a film that players do not need. */

/** A stretch of the file to overwrite: with `head`, and after that with zeros. */
export interface Blank {
  start: number;
  end: number;
  head?: Uint8Array<ArrayBuffer>;
}

/** Blanks those parts where they are, so that nothing moves and nothing is encoded again. */
export async function withoutMetadata(file: Blob): Promise<Blob> {
  const blanks = await ((await isMatroska(file)) ? blanksOfMatroska(file) : blanksOfMp4(file));
  const parts: BlobPart[] = [];
  let kept = 0;
  for (const { start, end, head = new Uint8Array() } of blanks.sort((a, b) => a.start - b.start)) {
    // A damaged table can name any offset.
    if (start < kept || end > file.size) continue;
    parts.push(file.slice(kept, start), head, new Uint8Array(end - start - head.length));
    kept = end;
  }
  return new Blob([...parts, file.slice(kept)]);
}
