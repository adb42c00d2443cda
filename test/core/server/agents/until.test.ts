import { expect, test } from "vitest";
import * as z from "zod";
import { create, remove } from "../../../support/drafts.ts";
import { gate, settled } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

test("a condition that throws fails its own step, and not the commit that woke it", async () => {
  const waiting = gate();
  const watch = {
    name: "watch",
    description: "Waits for a note to have text.",
    family: "native",
    effects: [],
    input: z.strictObject({}),
    async run(_input, { until, node }) {
      const text = until(() => node("note").text || undefined);
      waiting.pass();
      return { summary: await text };
    },
  };
  const world = await serve({ plugins: [{ name: "acme", tools: [watch] }] });
  await world.propose([create("note", { text: "" })]);
  const run = await world.admin.runTool(world.id, "watch", {});
  await waiting.reached;

  await world.propose([remove("note")]);
  expect(await settled(world, run)).toMatchObject({ status: "failed", reason: expect.stringContaining('"note"') });
});
