import { existsSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { shotsIn } from "../../projections/render/film/cut.ts";
import { voicesFolder } from "../../server/agents/settings/settings.ts";
import { readyFile } from "../../server/creative/voices/kokoro.ts";
import { create, update } from "../support/drafts.ts";
import { run } from "../support/film.ts";
import { serveCreative } from "../support/making.ts";
import { press } from "../support/runs.ts";
import { scratchFolder } from "../support/server.ts";

/** Real Kokoro speaks, and a real Whisper listens. Both are downloaded once, into a folder that is kept. */

const data = process.env.PENTIMENTO_TEST_VOICES ?? join(tmpdir(), "pentimento-test-voices");
const voices = voicesFolder(data);
let whisper = null;

beforeAll(async () => {
  if (!existsSync(readyFile(voices))) {
    const { stdout } = await run(process.execPath, "dist/server/cli/main.js", "voices", "--data", data);
    expect(`${stdout}`).toMatch(/100% of \d+ MB\nThe voices are ready/);
  }
  const { pipeline } = createRequire(join(voices, "package.json"))("@huggingface/transformers");
  const options = { dtype: "q8", cache_dir: join(data, "whisper") };
  whisper = await pipeline("automatic-speech-recognition", "Xenova/whisper-tiny.en", options);
});

async function heardIn(bytes) {
  const path = join(scratchFolder(), "heard");
  await writeFile(path, bytes);
  const { stdout } = await run("ffmpeg", "-v", "error", "-i", path, "-ac", 1, "-ar", 16_000, "-f", "f32le", "-");
  const { text } = await whisper(new Float32Array(Uint8Array.from(stdout).buffer));
  return text
    .toLowerCase()
    .match(/[a-z']+/g)
    .join(" ");
}

const serveWithVoices = () => serveCreative({}, {}, { voices });
/** Speech takes longer than the other suites wait for a run. */
async function follow(world, strategy, nodes = []) {
  const { id } = await world.admin.startRun(world.id, { request: "Go", strategy, nodes });
  await expect.poll(async () => (await world.admin.run(world.id, id)).status, { interval: 250 }).not.toBe("running");
  const [{ messages, outputs }, canvas] = [await world.admin.run(world.id, id), await world.canvas()];
  return { reply: messages.at(-1)?.text, made: outputs.map((node) => canvas.nodes.get(node)) };
}

const SCRIPT =
  "EXT. GARDEN - DAY (1s)\n\nANNA\n(whispering)\nWho took my bicycle?\n\nSFX: a bell\n\nTOM\nI left it by the river.\n";

test("a script becomes a spoken film in one run, and a changed line redoes only itself and the cut", async () => {
  const world = await serveWithVoices();
  await world.put(create("script", { text: SCRIPT }));
  const first = await follow(world, "script-to-animatic", ["script"]);
  expect(first.reply).toContain("Kokoro spoke the lines.");
  const madeWith = ({ made }, tool) => made.filter(({ provenance }) => provenance.tool === tool);
  const [anna, tom] = madeWith(first, "plan_shots");
  expect([anna.params.voice, tom.params.voice]).toEqual(["female-1", "male-1"]);
  const clips = madeWith(first, "make_clip");
  expect(clips.map(({ params }) => params.duration > params.spoken && params.spoken > 1)).toEqual([true, true]);
  expect(await heardIn(await world.export("mp4"))).toBe("who took my bicycle i left it by the river");

  await world.put(update(tom.id, { text: "Your brother sold it at the market this morning." }));
  const second = await follow(world, "rebuild-stale");
  expect(second.made.map(({ provenance }) => provenance.tool)).toEqual(["read_aloud", "make_clip", "cut_film"]);
  expect(shotsIn(await world.canvas(), second.made[2])[0].node.id).toBe(clips[0].id);
  expect(await heardIn(await world.export("mp4"))).toBe(
    "who took my bicycle your brother sold it at the market this morning",
  );
});

test("characters sound different, and an unknown voice or another script is refused with the reason", async () => {
  const world = await serveWithVoices();
  const said = async (voice) => (await world.make("read_aloud", { prompt: "Yes.", voice })).outputs[0];
  expect(await said("female-1")).not.toBe(await said("male-1"));
  expect((await world.make("read_aloud", { prompt: "Yes.", voice: "nobody" })).error).toMatch(
    /no voice "nobody".*af_heart/,
  );
  expect((await press(world, "read_aloud", { prompt: "你好" })).reason).toContain('cannot say "你好"');
});
