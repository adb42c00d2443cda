import sharp from "sharp";
import { expect, test } from "vitest";
import { create } from "../support/drafts.ts";
import { played, tone } from "../support/film.ts";
import { pixel, serveCreative, standIn } from "../support/making.ts";
import { picture } from "../support/media.ts";
import { mockModel, say, wholePrompt } from "../support/model.ts";
import { press } from "../support/runs.ts";

/** A server whose critic fails whatever it is shown. */
async function withCritic(settings = {}) {
  const model = await mockModel();
  const world = await serveCreative({ models: { default: { model: "mock", url: model.url } }, ...settings });
  return Object.assign(world, {
    async critique(node) {
      const requests = model.plays([say('{"verdict": "fail", "evidence": "The hat is gone."}')]);
      const { feedback } = await press(world, "critique", { node, criteria: "True to the brief" });
      const urls = requests[0].messages.at(-1).content.flatMap(({ image_url }) => image_url?.url ?? []);
      return {
        feedback,
        brief: wholePrompt(requests[0]),
        pictures: urls.map((url) => Buffer.from(url.split(",")[1], "base64")),
      };
    },
  });
}

const colorOf = async (bytes, x, y) => (await pixel(bytes, x, y)).map((value) => Math.round(value / 255)).join("");

test("a script becomes a voiced film of the selected take, whose frames the critic sees beside the character sheet", async () => {
  const [colors, voice] = [["red", "lime", "blue"], await tone(0.5)];
  const { url } = await standIn(async (_, path) =>
    path.endsWith("/speech")
      ? new Response(voice)
      : { data: [{ b64_json: (await picture(colors.shift())).toString("base64") }] },
  );
  const world = await withCritic({ media: { image: { url, usd: 0.1 }, speech: { url, usd: 0.1 } } });
  await world.put(create("script", { text: "# Dust\n## Characters\n- A robot\n## Dunes\nVisual: Wide.\nHello." }));
  const [character, shot] = (await press(world, "plan_shots", { script: "script" })).outputs;
  const sheet = await world.make("generate_image", { shot: character });
  const framing = { shot, references: [{ node: sheet.id, role: "character" }] };
  const first = await world.make("generate_image", framing);
  const second = await world.make("generate_image", { ...framing, alternativeTo: first.id });
  const spoken = await world.make("generate_speech", { shot });
  const clip = await world.make("make_clip", { shot, take: second.id, voice: spoken.id });
  const cut = await world.make("cut_film", { shots: [clip.id] });
  expect(await (await played(await world.export("mp4", cut.id))).loudnessAt(0.2)).toBeGreaterThan(5);

  const { feedback, brief, pictures } = await world.critique(cut.id);
  expect(feedback).toMatchObject([{ source: "critic", node: cut.id, verdict: "fail", text: "The hat is gone." }]);
  expect(brief).toContain("Nine frames");
  expect(await Promise.all(pictures.map((bytes) => colorOf(bytes, 0.5, 0.42)))).toEqual(["001", "100"]);
});

test("the critic sees a page at desktop and at phone width", async () => {
  const world = await withCritic();
  await world.put(create("home", { kind: "page", title: "Atelier", text: "# Hello" }));
  const { brief, pictures } = await world.critique("home");
  expect(brief).toMatch(/desktop width.*phone width/);
  const sizes = await Promise.all(pictures.map((bytes) => sharp(bytes).metadata()));
  expect(sizes.map(({ width, height }) => width > height)).toEqual([true, false]);
});
