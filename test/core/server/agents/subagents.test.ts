import { expect, test } from "vitest";
import { create } from "../../../support/drafts.ts";
import { call, calls, lastResult, say, serveWithModel } from "../../../support/model.ts";
import { canvasOf, gate, settled } from "../../../support/runs.ts";

const delegate = (...requests) => call("delegate", { tasks: requests.map((request) => ({ name: request, request })) });

test("subagents make candidates in parallel under narrower grants, and the parent picks one", async () => {
  const world = await serveWithModel();
  await world.propose([create("title", { text: "Plain" })]);
  const gates = { Bold: gate(), Quiet: gate() };
  for (const [about, { pass }] of Object.entries(gates)) {
    const work = calls(
      ["update_node", { node: "title", text: about }],
      ["delegate", { tasks: [{ request: "More" }] }],
      ["branch_node", { node: "title", text: about }],
    );
    world.model.plays([() => pass().then(() => work), say("Made one.")], { about });
  }
  const pick = (request) =>
    call("select_node", { node: lastResult(request).result.nodes.find(({ text }) => text === "Quiet").id });
  world.model.plays([delegate("Bold", "Quiet"), pick, say("The quiet one.")], { about: "Retitle" });
  const started = await world.begin("Retitle");
  await Promise.all(Object.values(gates).map(({ reached }) => reached));
  for (const { open } of Object.values(gates)) open();

  const run = await settled(world, started);
  expect(run).toMatchObject({ status: "succeeded", spent: { steps: 11 } });
  const { nodes } = await canvasOf(world);
  expect(Object.fromEntries([...nodes.values()].map(({ text, choice }) => [text, choice]))).toEqual({
    Quiet: "selected",
    Plain: undefined,
    Bold: undefined,
  });
  const refused = (await world.admin.steps(world.id, { run: run.id })).filter(
    ({ observation }) => observation.code === "forbidden",
  );
  expect([nodes.size, refused.length]).toEqual([3, 4]);

  await world.admin.undoRun(world.id, run.id);
  expect([...(await canvasOf(world)).nodes.keys()]).toEqual(["title"]);
});

test.each([
  ["steps", 9],
  ["tokens", 70_000],
])("subagents together stay within the parent's %s", async (limit, amount) => {
  const world = await serveWithModel();
  const usage = { prompt_tokens: 4_000, completion_tokens: 1_000 };
  world.model.plays([delegate("A", "B", "C", "D"), say("Done.")], { about: "Spread" });
  world.model.plays(
    Array.from({ length: 200 }, (_, index) => ({ ...call("create_nodes", { nodes: [{ text: `${index}` }] }), usage })),
  );
  const { spent } = await settled(world, await world.begin("Spread", { grant: { budget: { [limit]: amount } } }));
  expect(spent[limit]).toBeLessThanOrEqual(amount);
  expect(spent[limit]).toBeGreaterThan(amount / 2);
});

test("a subagent's question makes the parent wait, a restart starts none twice, and a stop ends all", async () => {
  const world = await serveWithModel();
  world.model.plays([call("ask", { question: "Which?" })], { about: "Child" });
  const { run } = await world.perform([delegate("Child")]);
  expect(run.status).toBe("waiting");
  await world.restart();
  await world.admin.stopRun(world.id, run.id);
  expect(await world.admin.runs(world.id)).toMatchObject([
    { status: "cancelled" },
    { status: "cancelled", parent: run.id },
  ]);
  await expect.poll(() => world.server.bridge.openRooms).toBe(0);
});

test("a helper's judgement is feedback to its parent", async () => {
  const world = await serveWithModel();
  await world.propose([create("draft")]);
  world.model.plays([call("give_feedback", { node: "draft", verdict: "fail", text: "Empty." }), say("Judged.")], {
    about: "Review",
  });
  const { run } = await world.perform([
    delegate("Review"),
    call("update_node", { node: "draft", text: "Full" }),
    say("Done."),
  ]);
  expect(run.feedback).toMatchObject([{ source: "helper", text: "Empty.", decision: "repair" }]);
});

test("a fork of a subagent uses the library as its parent did", async () => {
  const world = await serveWithModel();
  await world.perform([delegate("Child"), say("Made."), say("Done."), say("Again.")], { library: "off" });
  const { id } = (await world.admin.runs(world.id)).find(({ parent }) => parent);
  const fork = await world.admin.forkRun(world.id, id, { step: `${id}.1`, request: "Again", here: true });
  expect((await settled(world, fork)).library).toBe("off");
});
