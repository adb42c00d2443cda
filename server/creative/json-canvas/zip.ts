import { readFileSync } from "node:fs";
import { unzipSync, zipSync } from "fflate";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { assertZipSize } from "../documents/zip-size.ts";

/** Each entry is its bytes, or the path of a file on disk. Nothing is compressed, since pictures and films already are. */
export function pack(entries: [name: string, content: Uint8Array | string][]): Uint8Array {
  const read = entries.map(([name, content]) => [name, typeof content === "string" ? readFileSync(content) : content]);
  return zipSync(Object.fromEntries(read), { level: 0, mtime: "2000-01-01T12:00" });
}

/** The zip's files by path, without folders and hidden files, such as those that macOS and Obsidian add. */
export function unpack(zip: Uint8Array): Map<string, Uint8Array> {
  let declared = 0;
  const filter = ({ name, originalSize }: { name: string; originalSize: number }): boolean => {
    if (/(^|\/)(\.[^/]|__MACOSX\/)|\/$/.test(name)) return false;
    declared += originalSize;
    if (declared <= LIMITS.documentBytes) return true;
    throw new Refused(tooLarge(`A zip unpacks to at most ${inMiB(LIMITS.documentBytes)}.`));
  };
  try {
    assertZipSize(zip);
    return new Map(Object.entries(unzipSync(zip, { filter })).map(([path, bytes]) => [path.normalize(), bytes]));
  } catch (error) {
    if (error instanceof Refused) throw error;
    throw new Refused(invalid("This is not a zip file, or it is damaged."));
  }
}
