import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { synthesize } from "../../../../server/creative/film/synthesizer.ts";
import { Layer } from "../../../../server/creative/film/tune.ts";
import { create } from "../../../support/drafts.ts";
import { serveCreative } from "../../../support/making.ts";
import { press } from "../../../support/runs.ts";

/** Reads a stretch of the sound: its highest sample, and how often in a second it rises through zero. */
function heard(layers, from = 0, to = Infinity) {
  const wav = Buffer.from(synthesize(layers.map((layer) => Layer.parse(layer))));
  const rate = wav.readUInt32LE(24);
  const samples = new Int16Array(new Uint8Array(wav.subarray(44)).buffer).slice(from * rate, to * rate);
  const rises = samples.filter((sample, index) => sample >= 0 && samples[index - 1] < 0).length;
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0) / 2 ** 15;
  return { peak, hertz: (rises * rate) / samples.length };
}

test("notes sound at their pitch and on their beat, and a loud mix does not clip", () => {
  const tune = [{ wave: "sine", notes: "A4 - . Bb3 1000", beat: 1 }];
  const pitches = [0, 1, 2, 3, 4].map((second) => heard(tune, second, second + 1).hertz);
  expect(pitches).toEqual([440, 440, 0, 233, 1000].map((hertz) => expect.closeTo(hertz, -0.6)));
  expect(heard([{ wave: "sine", notes: "A4", beat: 10, glide: 12 }], 9.9).hertz).toBeCloseTo(880, -1.5);
  expect(heard(Array(6).fill(tune[0])).peak).toBeCloseTo(0.7, 2);
});

test("every sound of the skill can be heard", () => {
  const skill = readFileSync("server/creative/film/skills/sound-design/SKILL.md", "utf8");
  const peaks = skill.match(/\[\{.*\}\]/g).map((layers) => heard(JSON.parse(layers)).peak);
  expect(peaks).toHaveLength(7);
  expect(Math.min(...peaks)).toBeGreaterThan(0.2);
});

test("a script finds a synthesized sound by its title, and what cannot be played is refused", async () => {
  const world = await serveCreative();
  const wind = await world.make("synthesize_sound", { title: "wind", layers: [{ wave: "noise", notes: "300 -" }] });
  expect(wind).toMatchObject({ kind: "audio", status: "ready", params: { duration: 1 } });
  await world.put(create("script", { text: "## Dunes\nSFX: The wind howls.\nNobody came." }));
  const { outputs } = await press(world, "plan_shots", { script: "script" });
  expect((await world.node(outputs[0])).params.sounds).toEqual([{ node: wind.id }]);

  const playing = (notes, beat) => world.make("synthesize_sound", { layers: [{ wave: "sine", notes, beat }] });
  await expect(playing("A4 H4")).rejects.toThrow(/H4.* is not a note/);
  await expect(playing(". -")).rejects.toThrow("only rests");
  await expect(playing("A4 -", 61)).rejects.toThrow("at most 120 seconds");
});
