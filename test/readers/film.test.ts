import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { warningsOf } from "../../schema/warning.ts";
import { recorded, run, tone } from "../support/film.ts";
import { serveCreative } from "../support/making.ts";
import { picture } from "../support/media.ts";
import { answerOf } from "../support/python.ts";
import { bytesOf, scratchFolder } from "../support/server.ts";

const READ = `import os, opentimelineio as otio
timeline = otio.adapters.read_from_file("film.otioz", extract_to_directory="out")
def described(item):
    if isinstance(item, otio.schema.Transition): return [item.transition_type, item.out_offset.to_seconds()]
    at = item.range_in_parent()
    assert os.path.getsize(os.path.join("out", item.media_reference.target_url)) > 0
    return [item.name, at.start_time.to_seconds(), at.duration.to_seconds(), item.source_range.start_time.to_seconds()]
answer = {"name": timeline.name, "seconds": timeline.duration().to_seconds(), "tracks": {
    track.name: [described(item) for item in track if not isinstance(item, otio.schema.Gap)] for track in timeline.tracks}}`;

test("OpenTimelineIO reads a film's edit with its media, and ffmpeg reads its subtitles", async () => {
  const world = await serveCreative();
  const sources = ["color=red:64x36:d=2", "sine=d=2"].flatMap((source) => ["-f", "lavfi", "-i", source]);
  await world.upload("talk", "video", await recorded("a.mp4", ...sources), "荒漠 #1.mp4", { title: "Talk" });
  await world.upload("still", "image", await picture(), "still.png", { text: "1 < 2 & <b>荒漠" });
  await world.upload("music", "audio", await tone(1.5), "music.wav");
  await world.upload("bell", "audio", await tone(0.5), "bell.wav");
  const cut = await world.make("cut_film", {
    title: "Dust",
    shots: ["talk", "still"],
    music: "music",
    resolution: "360p",
    trims: { talk: { start: 0.5, end: 1.5 }, still: { end: 1 } },
    edits: { still: { transition: { kind: "dissolve", seconds: 0.5 }, overlays: [{ text: "The end", at: 0.25 }] } },
    sounds: [
      { node: "bell", at: 0.25 },
      { node: "bell", at: 0.5 },
    ],
  });
  const folder = scratchFolder();
  const response = await world.admin.export(world.id, { format: "otio", node: cut.id });
  writeFileSync(join(folder, "film.otioz"), await bytesOf(response));
  expect(warningsOf(response)).toMatchObject([{ detail: expect.stringContaining("camera moves") }]);
  expect(await answerOf(folder, `import os\nos.mkdir("out")\n${READ}`)).toEqual({
    name: "Dust",
    seconds: 2,
    tracks: {
      "Shots 1": [
        ["Talk", 0, 1, 0.5],
        ["SMPTE_Dissolve", 0.5],
        ["still.png", 1, 1, 0],
      ],
      "Overlays 1": [["The end", 1.25, 0.75, 0]],
      "Voices 1": [["Talk", 0, 1, 0.5]],
      "Sounds 1": [["bell.wav", 0.25, 0.5, 0]],
      "Sounds 2": [["bell.wav", 0.5, 0.5, 0]],
      "Music 1": [
        ["music.wav", 0, 1.5, 0],
        ["music.wav", 1.5, 0.5, 0],
      ],
    },
  });

  writeFileSync(join(folder, "film.srt"), await world.export("srt", cut.id));
  const { stdout } = await run("ffmpeg", "-v", "error", "-i", join(folder, "film.srt"), "-f", "ass", "-");
  expect(`${stdout}`).toMatch(/0:00:01\.00,0:00:02\.00,.*,1 < 2 & ＜b>荒漠\s*$/);
});
