import { expect, test } from "vitest";
import { createSample } from "../../server/demo/sample/sample.ts";
import { played } from "../support/film.ts";
import { serveCreative } from "../support/making.ts";
import { canvasOf, press } from "../support/runs.ts";
import { bytesOf } from "../support/server.ts";

test("the sample's film is small, labelled and has sound, and a shot renders again from its source", async () => {
  const served = await serveCreative();
  const world = { ...served, id: await createSample(served.server.runtime.services) };
  const nodeAt = async (id) => (await canvasOf(world)).nodes.get(id);
  const { title, outputs } = await nodeAt("drama");
  expect(title).toContain("made by a model");
  const bytes = await bytesOf(world.admin.download(world.id, outputs[0]));
  expect(bytes.length).toBeLessThan(600_000);
  expect(await (await played(bytes)).loudnessAt(1)).toBeGreaterThan(1);

  const run = await press(world, "render_animation", { source: "drama-2", seconds: 0.25, resolution: "360p" });
  expect(await nodeAt(run.outputs[0])).toMatchObject({ kind: "video", status: "ready" });
});
