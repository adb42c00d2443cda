import { expect, test } from "vitest";
import { moveOf, windowAt } from "../../../../projections/render/film/camera.ts";
import { settingsOf, shotParamsOf } from "../../../../projections/render/film/cut.ts";
import { FilmSettings, NamedMotion } from "../../../../projections/render/film/edit.ts";
import { musicLevelAt } from "../../../../projections/render/film/music.ts";
import { timelineOf } from "../../../../projections/render/film/timeline.ts";

const shot = (length, more = {}) => ({ node: "n", name: "n", isStill: false, words: "", length, trim: {}, ...more });
const laid = (shots, settings = {}) => timelineOf({ shots, settings: FilmSettings.parse(settings) });

test("transitions keep the film's length, and take at most half of a shot", () => {
  const { seconds, shots } = laid(
    [
      shot(2, { transition: { kind: "dissolve", seconds: 0.5 } }),
      shot(1),
      shot(4, { transition: { kind: "fade", seconds: 2 } }),
      shot(1, { transition: { kind: "cut" } }),
    ],
    { transition: { kind: "iris" } },
  );
  expect(seconds).toBe(8);
  expect(shots.map(({ transition }) => transition)).toEqual([
    { kind: "fade", from: 0, to: 0.5 },
    { kind: "iris", from: 2, to: 2.5 },
    { kind: "fade", from: 2.5, to: 4 },
    undefined,
  ]);
});

test("overlays, sounds, speech and subtitles move with their shot, and what comes too late is listed", () => {
  const overlays = [
    { text: "Ada", at: 0.5 },
    { text: "Late", at: 2 },
  ];
  const second = shot(3, {
    trim: { start: 1 },
    spoken: 2,
    words: "Hello",
    overlays,
    sounds: [{ node: "door", at: 1 }],
  });
  expect(laid([shot(2), second, shot(1)], { overlays: [{ picture: "logo" }] })).toMatchObject({
    overlays: [
      { text: "Ada", from: 2.5, to: 4 },
      { picture: "logo", from: 0, to: 5 },
    ],
    sounds: [{ node: "door", from: 3, to: 5, loops: false }],
    speech: [{ from: 2, to: 3 }],
    cues: [{ text: "Hello", from: 2, to: 3.5 }],
    late: [{ item: { text: "Late" } }],
  });
});

test("a film has the resolution of its best clip, unless it states one", () => {
  const shots = [shot(1, { resolution: "1080p" }), shot(1)];
  expect(laid(shots).frame).toEqual({ width: 1920, height: 1080 });
  expect(laid(shots, { shape: "portrait", resolution: "720p" }).frame).toEqual({ width: 720, height: 1280 });
});

test("the camera never leaves the picture", () => {
  const corners = { from: { x: 0, y: 1, zoom: 1 }, to: { x: 1, y: 0, zoom: 4 } };
  for (const motion of [...NamedMotion.options, corners])
    for (const progress of [0, 0.3, 0.7, 1]) {
      const { left, top, size } = windowAt(moveOf(motion), progress);
      expect(Math.min(left, top, 1 - left - size, 1 - top - size)).toBeGreaterThan(-1e-9);
    }
});

test("music is down before a voice begins, and stays down through a short pause", () => {
  const speech = [
    { from: 2, to: 3 },
    { from: 4, to: 5 },
  ];
  const levelAt = (time) => musicLevelAt({ speech, seconds: 10 }, { musicVolume: 1, ducking: true }, time).toFixed(2);
  expect([1, 2, 3.7, 6, 9].map(levelAt)).toEqual(["1.00", "0.35", "0.35", "1.00", "0.50"]);
});

test("a cut stored without mixing settings keeps its mix, and a bad field spoils no other", () => {
  expect(settingsOf({ params: { musicVolume: 0.5, shape: "round" } })).toMatchObject({
    musicVolume: 0.5,
    shape: "landscape",
    ducking: false,
    evenLoudness: false,
  });
  expect(shotParamsOf({ params: { seconds: 2, motion: "spin", speaker: "Ada" } })).toEqual({ seconds: 2 });
});
