import { expect, test } from "vitest";
import { adapt } from "../../../../projections/strategies/composition.ts";
import { ADMIN_IDENTITY } from "../../../../server/core/accounts/tokens.ts";
import { seal } from "../../../../server/strategies/blueprints/identity.ts";
import { solve } from "../../../support/library.ts";
import { canvasOf } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

const WORDS = "The merger closes on Friday";
const checks = [{ check: "registered", input: { name: "any" } }];
const note = {
  id: "note",
  name: "Note",
  description: "Writes a note.",
  slots: [],
  preconditions: [],
  steps: [{ id: "step", tool: "create_nodes", input: { nodes: [{ kind: "text", text: "Hello" }] }, checks }],
  checks: [],
  effects: { makes: "text", capabilities: [] },
};
const settings = { "step.nodes.0.text": WORDS };

async function adapted() {
  const any = { name: "any", kinds: ["text"], run: () => [] };
  const world = await serve({ plugins: [{ name: "notes", strategies: [note], checks: [any] }] });
  const run = await solve(world, { strategy: "note", input: { settings } });
  expect((await canvasOf(world)).nodes.get(run.outputs[0]).text).toBe(WORDS);
  return world;
}

test("words given as settings become a slot of the variant, and are not shared with it", async () => {
  const world = await adapted();
  const { strategy } = (await world.log()).find(({ type }) => type === "strategy.saved").data;
  await world.admin.library.share(world.id, strategy.id);

  const shared = JSON.stringify(await world.server.store.read("library", 0, 100));
  expect(shared).toContain(strategy.id);
  expect(shared).not.toContain("merger");
  const again = await solve(world, { strategy: strategy.id, input: { slots: { words: "Other words" } } });
  expect((await canvasOf(world)).nodes.get(again.outputs[0]).text).toBe("Other words");
});

test("a variant that was stored with such words in its steps cannot be shared", async () => {
  const world = await adapted();
  const strategy = seal(adapt(note, settings));
  await world.server.bridge.withSession(ADMIN_IDENTITY, world.id, (session) =>
    session.commit(() => ({ events: [{ type: "strategy.saved", data: { strategy } }] })),
  );
  await expect(world.admin.library.share(world.id, strategy.id)).rejects.toThrow("step.nodes.0.text");
});
