import { openAsBlob } from "node:fs";
import { downloadZip } from "client-zip";
import { inMiB } from "../../../schema/limits.ts";
import { Refused, tooLarge } from "../../../schema/refusal.ts";
import type { AddMedia } from "./otio.ts";

const LARGEST_BUNDLE = 2 ** 30;

/** An `.otioz` file: a zip of the timeline, its version and its media, which must be stored without compression. */
export async function bundleOf(describe: (add: AddMedia) => object, subtitles: string): Promise<Blob> {
  const media = new Map<string | Uint8Array, string>();
  const timeline = describe((name, content) => {
    // An address is a URL, and programs differ on whether they decode it, so it holds nothing to encode.
    const plain = name.replace(/[^\w.-]+/g, "_").slice(-60);
    const address = media.get(content) ?? `media/${`${media.size + 1}`.padStart(2, "0")}-${plain}`;
    media.set(content, address);
    return address;
  });
  const entries = [
    { name: "version.txt", input: new Blob(["1.0.0"]) },
    { name: "content.otio", input: new Blob([JSON.stringify(timeline, null, 2)]) },
    ...(subtitles ? [{ name: "subtitles.srt", input: new Blob([subtitles]) }] : []),
  ];
  for (const [content, name] of media)
    entries.push({
      name,
      input: typeof content === "string" ? await openAsBlob(content) : new Blob([Buffer.from(content)]),
    });
  if (entries.reduce((sum, { input }) => sum + input.size, 0) > LARGEST_BUNDLE)
    throw new Refused(
      tooLarge(`A timeline's media come to at most ${inMiB(LARGEST_BUNDLE)}. Trim long videos with edit_video.`),
    );
  return downloadZip(entries.map((entry) => ({ ...entry, lastModified: new Date(2000, 0, 1) }))).blob();
}
