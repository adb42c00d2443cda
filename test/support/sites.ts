import { readFileSync } from "node:fs";
import sharp from "sharp";
import { picture } from "./media.ts";

export const filesFrom = (texts) => Object.entries(texts).map(([path, text]) => ({ path, text }));

/** The files of the worked example in the site skill. They name the picture "tide.jpg". */
export function skillExample() {
  const skill = readFileSync(
    new URL("../../server/creative/site/skills/design-to-web/SKILL.md", import.meta.url),
    "utf8",
  );
  return Array.from(skill.matchAll(/^```\w+ (\S+)\n([\s\S]*?)^```/gm), ([, path, text]) => ({ path, text }));
}

export const animation = async () =>
  sharp([await picture("red"), await picture("blue")], { join: { animated: true } })
    .gif()
    .toBuffer();

/** The boxes of an MP4 file that has a tag and no frames. */
export const TAGGED_FILM = Buffer.from("\0\0\0\x10ftypisom\0\0\0\0\0\0\0\x17moov\0\0\0\x0fudtaPRIVATE", "latin1");
