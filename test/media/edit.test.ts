import sharp from "sharp";
import { expect, test } from "vitest";
import { create, update } from "../support/drafts.ts";
import { colorAt, played, recorded, tone } from "../support/film.ts";
import { pixel, serveCreative } from "../support/making.ts";
import { picture } from "../support/media.ts";
import { press } from "../support/runs.ts";

const lavfi = (source) => ["-f", "lavfi", "-i", source];
const cut = async (world, input) => {
  const node = await world.make("cut_film", { resolution: "360p", ...input });
  expect(node.error).toBeUndefined();
  return Object.assign(await played(await world.fileOf(node)), { node });
};
const halves = (seconds, ...ids) => Object.fromEntries(ids.map((id) => [id, { end: seconds }]));
const expectNear = (color, wanted, within = 20) =>
  expect(Math.max(...color.map((value, index) => Math.abs(value - wanted[index]))), `${color}`).toBeLessThan(within);

test("transitions blend stills and videos, and leave the film its length", async () => {
  const world = await serveCreative();
  await world.upload("red", "image", await picture("red"));
  await world.upload("blue", "video", await recorded("b.mp4", ...lavfi("color=blue:64x36:d=1")));
  await world.upload("lime", "image", await picture("lime"));
  await world.upload("last", "image", await picture("red"));
  const film = await cut(world, {
    shots: ["red", "blue", "lime", "last"],
    trims: halves(1, "red", "lime", "last"),
    transition: { kind: "dissolve", seconds: 0.5 },
    edits: { lime: { transition: { kind: "wipe-right", seconds: 0.5 } }, last: { transition: { kind: "flash" } } },
    fadeOut: 0.5,
  });
  const at = async (second, x = 0.5) => pixel(await film.frameAt(second), x, 0.5);
  expect(film.streams[0].nb_frames).toBe("96");
  expectNear(await at(1), [255, 0, 0]);
  expectNear(await at(1.25), [128, 0, 128]);
  expectNear(await at(2.25, 0.2), [0, 255, 0]);
  expectNear(await at(2.25, 0.8), [0, 0, 255]);
  expectNear(await at(3), [255, 255, 255]);
  expectNear(await at(3.75), [128, 0, 0]);
});

test("a shot's camera move and title reach the cut, in the brand, and a new brand makes it stale", async () => {
  const world = await serveCreative();
  const sides = sharp(await picture("red", 640, 360)).extend({ right: 640, bottom: 360, background: "blue" });
  await world.upload("still", "image", await sides.toBuffer());
  await world.upload("badge", "image", await picture("white"));
  const motion = { from: { x: 0, y: 0, zoom: 2 }, to: { x: 1, y: 1, zoom: 2 } };
  const overlays = [
    { text: "<b>Ada & co", style: "label", at: 0.5 },
    { text: "Too late", at: 9 },
  ];
  await world.put(
    create("shot", { title: "One", params: { seconds: 2, motion, overlays } }),
    create("brand", { params: { brand: { background: "#00ff00" } } }),
  );
  const clip = await world.make("make_clip", { shot: "shot", take: "still", resolution: "360p" });
  const film = await cut(world, {
    shots: [clip.id, "still"],
    trims: halves(1, "still"),
    brand: "brand",
    overlays: [{ picture: "badge" }, { picture: "gone" }],
  });
  const plate = (second) => colorAt(film, second, 0.047, 0.08);
  expect([await colorAt(film, 0), await colorAt(film, 1.9)]).toEqual(["100", "001"]);
  expect([await plate(0.3), await plate(1.2), await plate(2.2)]).toEqual(["100", "010", "100"]);
  expect([await colorAt(film, 1.95, 0.9, 0.1), await colorAt(film, 2, 0.9, 0.1)]).toEqual(["111", "111"]);
  expect(film.node.params.warnings.map(({ code }) => code)).toEqual(["dropped", "missing-file"]);

  await world.put(update("brand", { params: { brand: { background: "#000000" } } }));
  expect((await world.plan()).redo).toMatchObject([{ tool: "cut_film", arguments: { shots: [clip.id, "still"] } }]);
});

test("voices come out equally loud, music ducks under them, and a sound falls on its moment", async () => {
  const world = await serveCreative();
  const talk = (volume) =>
    recorded("t.mp4", ...lavfi("color=red:64x36:d=1"), ...lavfi(`sine=440:d=1,volume=${volume}`));
  await world.upload("soft", "video", await talk(0.2));
  await world.upload("loud", "video", await talk(4));
  await world.upload("still", "image", await picture());
  await world.upload("music", "audio", await recorded("m.wav", ...lavfi("sine=3000:d=1")));
  await world.upload("bell", "audio", await recorded("b.wav", ...lavfi("sine=9000:d=0.3")));
  await world.upload("broken", "audio", Buffer.from("no sound"), "broken.wav");
  const film = await cut(world, {
    shots: ["soft", "loud", "still"],
    trims: halves(3.5, "still"),
    music: "music",
    edits: { still: { motion: "none", sounds: [{ node: "bell", at: 1 }, { node: "broken" }] } },
  });
  expect(Math.abs((await film.levelAt(0.5, 440)) - (await film.levelAt(1.5, 440)))).toBeLessThan(1);
  expect((await film.levelAt(2.8, 3000)) - (await film.levelAt(1.5, 3000))).toBeCloseTo(9.1, 0);
  expect((await film.levelAt(3.1, 9000)) - (await film.levelAt(2.8, 9000))).toBeGreaterThan(30);
  expect(Math.abs((await film.lufs()) + 16)).toBeLessThan(1);
  expect(film.node.params.warnings).toMatchObject([{ code: "failed", detail: expect.stringContaining("broken.wav") }]);
});

test("a cut that was stored without mixing settings is cut again at its old levels, under its own name", async () => {
  const world = await serveCreative();
  await world.upload("still", "image", await picture());
  await world.upload("music", "audio", await tone(1));
  const { node } = await cut(world, { shots: ["still"], trims: halves(1, "still"), music: "music", title: "Dust" });
  const { ducking, evenLoudness, ...stored } = node.params;
  await world.put(update(node.id, { params: stored }), update("still", { text: "New" }));
  const [{ arguments: call }] = (await world.plan()).redo;
  const run = await press(world, "cut_film", call);
  expect(JSON.stringify(run)).toContain('Made \\"Dust\\"');
  const film = await played(await world.fileOf(await world.node(run.outputs[0])));
  // The tone is at -21 dB in each channel, and the default volume takes off 9 more.
  expect(await film.levelAt(0.2, 440)).toBeCloseTo(-30.2, 0);
});

test("a film has the resolution of its clips, and a clip names what it cannot use of its shot", async () => {
  const world = await serveCreative();
  await world.put(create("shot", { title: "One", params: { seconds: 0.25, motion: "spin" } }));
  const clip = await world.make("make_clip", { shot: "shot", resolution: "1080p" });
  expect(clip.params.warnings).toMatchObject([{ detail: expect.stringContaining('"motion" is ignored') }]);
  const film = await cut(world, { shots: [clip.id], resolution: undefined });
  expect(film.streams[0]).toMatchObject({ width: 1920, height: 1080 });
});

test.each(["arib-std-b67", "smpte2084"])("HDR video in %s is tone-mapped", async (transfer) => {
  const world = await serveCreative();
  const toHdr = `zscale=tin=bt709:pin=bt709:min=gbr:t=${transfer}:p=bt2020:m=bt2020nc:r=tv:npl=203,format=yuv420p10le`;
  const tags = ["-color_trc", transfer, "-color_primaries", "bt2020", "-colorspace", "bt2020nc"];
  const source = lavfi(`color=0xc83c28:64x36:d=0.25,format=gbrp,${toHdr}`);
  await world.upload("hdr", "video", await recorded("hdr.mov", ...source, ...tags));
  expectNear(await pixel(await (await cut(world, { shots: ["hdr"] })).frameAt(0.1), 0.5, 0.5), [200, 60, 40], 10);
});

test.each(["libx264", "mpeg2video"])("MPEG-TS in %s trims between its key frames", async (codec) => {
  const world = await serveCreative();
  const colors = "color=red:64x36:d=2[a];color=lime:64x36:d=1[b];color=blue:64x36:d=2[c];[a][b][c]concat=3";
  const oneKeyFrame = ["-c:v", codec, "-g", 500, "-sc_threshold", codec === "libx264" ? 0 : 1e9];
  await world.upload("ts", "video", await recorded("a.ts", ...lavfi(colors), ...lavfi("sine=d=5"), ...oneKeyFrame));
  const film = await cut(world, { shots: ["ts"], trims: { ts: { start: 2.5, end: 3.5 } } });
  expect([await colorAt(film, 0), await colorAt(film, 0.7)]).toEqual(["010", "001"]);
});
