import { expect, test } from "vitest";
import { createSample } from "../../../../server/demo/sample/sample.ts";
import { serveCreative, unzipped } from "../../../support/making.ts";

test("the sample's site exports with no warnings, and with its photos, brand, credits and label", async () => {
  const world = await serveCreative();
  const project = await createSample(world.server.runtime.services);
  const reply = await world.admin.export(project, { format: "site", node: "exhibition" });
  expect(JSON.parse(reply.headers.get("pentimento-warnings") ?? "[]")).toEqual([]);
  const files = unzipped(new Uint8Array(await reply.arrayBuffer()));
  expect(
    `${files["index.html"]}`.match(/pictures\/\w+/g).filter((path, at, all) => all.indexOf(path) === at),
  ).toHaveLength(4);
  expect(`${files["theme.css"]}`).toContain("Playfair Display");
  expect(`${files["credits.html"]}`).toContain("Rachel Michetti");
  expect(`${files["notes/light.html"]}`).toContain("made by a model");
});
