import { expect, test } from "vitest";
import { recorded } from "../support/film.ts";
import { serveCreative } from "../support/making.ts";
import { bytesOf } from "../support/server.ts";

const PICTURE = ["-f", "lavfi", "-i", "testsrc=s=64x64:d=2:r=10"];
const TAGS = ["-metadata", "title=PRIVATE", "-metadata", "comment=PRIVATE", "-metadata:s:v", "comment=PRIVATE"];
const asInput = (bytes) => ["-i", `data:application/octet-stream;base64,${bytes.toString("base64")}`];
const framesOf = (bytes) => recorded("frames.crc", ...asInput(bytes), "-map", "0:v", "-f", "framecrc");

/** A track of subtitles has the same tables as one of timed locations, and only needs another handler. */
async function withDataTrack() {
  const cues = "1\n00:00:00,000 --> 00:00:01,000\nPRIVATE\n\n2\n00:00:01,000 --> 00:00:02,000\nPRIVATE place\n";
  const film = await recorded("a.mp4", ...PICTURE, ...asInput(Buffer.from(cues)), "-c:s", "mov_text", ...TAGS);
  film.write("meta", film.lastIndexOf("sbtl"));
  return film;
}

test.each([
  ["a WebM", () => recorded("a.webm", ...PICTURE, ...TAGS)],
  ["a live WebM", () => recorded("a.webm", ...PICTURE, ...TAGS, "-live", "1")],
  ["a Matroska file", () => recorded("a.mkv", ...PICTURE, ...TAGS)],
  ["an MP4 with a data track", withDataTrack],
])("%s is published without its metadata, and with every frame", async (_, record) => {
  const [world, film] = [await serveCreative(), await record()];
  await world.upload("film", "video", film, "Teaser");
  const { url } = await world.admin.publications.create(world.id, { node: "film" });

  const served = await bytesOf(fetch(`${url}film`));

  expect([film.includes("PRIVATE"), served.includes("PRIVATE")]).toEqual([true, false]);
  expect(`${await framesOf(served)}`).toBe(`${await framesOf(film)}`);
});
