import { expect, test } from "vitest";
import { choose, comment, create, link, move, remove, update } from "../../../support/drafts.ts";
import { call, calls, lastResult, say, serveWithModel, textOf } from "../../../support/model.ts";
import { canvasOf, gate, settled } from "../../../support/runs.ts";

const note = (id, text = "Words") => call("create_nodes", { nodes: [{ id, text }] });
const lastTold = ({ messages }) => textOf(messages.at(-1));
/** A model's turn during which a person edits the canvas. */
const meanwhile = (act, turn) => () => act().then(() => turn);

test("an edit made while the model thinks is not overwritten, even by a second call in the same turn", async () => {
  const world = await serveWithModel();
  await world.propose([create("brief", { text: "First" })]);
  const person = await world.join();
  const type = async () => {
    person.editText("brief").text.insert(5, ", by hand");
    await expect.poll(async () => (await canvasOf(world)).nodes.get("brief").text).toBe("First, by hand");
  };
  const blind = ["update_node", { node: "brief", text: "Blind" }];
  const { requests } = await world.perform([
    meanwhile(type, calls(blind, ["read_nodes", { nodes: ["brief"] }], blind)),
    call("update_node", { node: "brief", replace: { old: "First", new: "Second" } }),
    say("Kept yours."),
  ]);
  expect(lastResult(requests[1])).toMatchObject({ error: "conflict", result: { now: { text: "First, by hand" } } });
  expect((await canvasOf(world)).nodes.get("brief").text).toBe("Second, by hand");
});

test("a node of which the model has seen only the start cannot be overwritten until it is read", async () => {
  const world = await serveWithModel();
  await world.propose([create("long", { text: "x".repeat(40_000) })]);
  const rewrite = call("update_node", { node: "long", text: "Short" });
  const read = (offset) => call("read_nodes", { nodes: ["long"], offset });
  await world.perform([rewrite, read(0), rewrite, read(20_000), rewrite, say("Done.")]);
  const codes = (await world.admin.steps(world.id)).map(({ observation }) => observation.code ?? "ok");
  expect(codes).toEqual(["conflict", "ok", "conflict", "ok", "ok", "ok"]);
});

test("an edit to a page that was already read has to be read too", async () => {
  const world = await serveWithModel();
  const text = "x".repeat(40_000);
  await world.propose([create("long", { text })]);
  const edit = () => world.propose([update("long", { text: `By hand. ${text}` })]);
  const read = (offset) => call("read_nodes", { nodes: ["long"], offset });
  const { requests } = await world.perform([
    read(0),
    meanwhile(edit, read(20_000)),
    call("update_node", { node: "long", text: "Short" }),
    say("No."),
  ]);
  expect([lastResult(requests[2]).result.nodes[0].note, lastResult(requests[3]).error]).toEqual([
    expect.stringContaining("offset 0"),
    "conflict",
  ]);
});

test("a script refuses steering, which it could not read", async () => {
  const world = await serveWithModel();
  const run = await settled(world, await world.admin.runTool(world.id, "ask", { question: "When?" }));
  await expect(world.admin.steer(world.id, run.id, "Faster")).rejects.toThrow("cannot be steered");
  expect((await world.admin.run(world.id, run.id)).feedback).toEqual([]);
});

test("the model is told what others changed and deleted, and a move is no conflict", async () => {
  const world = await serveWithModel();
  await world.propose([create("a"), create("b"), create("c"), create("quiet")]);
  const edit = () => world.propose([update("a", { text: "News" }), remove("b"), move("c", 9, 9)]);
  const { requests } = await world.perform([
    meanwhile(edit, call("update_node", { node: "c", text: "Mine" })),
    say("Done."),
  ]);
  expect(lastTold(requests[1])).toBe(
    'Changed by others:\n{"id":"a","kind":"text","text":"News"}\n\nDeleted by others:\n"b"',
  );
  expect((await canvasOf(world)).nodes.get("c")).toMatchObject({ text: "Mine", x: 9 });
});

test("of two runs that rewrite one node at once, one wins and the other is told", async () => {
  const world = await serveWithModel();
  await world.propose([create("title", { text: "Old" })]);
  const gates = [gate(), gate()];
  const runs = await Promise.all(
    gates.map(({ pass }, index) => {
      world.model.plays([meanwhile(pass, call("update_node", { node: "title", text: `By ${index}` })), say("Done.")], {
        about: `Run ${index}`,
      });
      return world.begin(`Run ${index}`);
    }),
  );
  await Promise.all(gates.map(({ reached }) => reached));
  for (const { open } of gates) open();
  for (const run of runs) await settled(world, run);
  const updates = (await world.admin.steps(world.id)).filter(({ action }) => action.tool === "update_node");
  expect(updates.map(({ observation }) => observation.code).sort()).toEqual(["conflict", undefined]);
});

test("a question waits, across a restart, and its answer reaches the model", async () => {
  const world = await serveWithModel();
  const options = [{ label: "Dawn" }, { label: "Dusk", detail: "Warmer" }];
  const { run, requests } = await world.perform([call("ask", { question: "When?", options }), say("Dusk it is.")]);
  expect(run).toMatchObject({ status: "waiting", question: { text: "When?", options } });
  await world.restart();
  await world.admin.answer(world.id, run.id, { step: run.question.step, text: "Dusk" });
  expect((await settled(world, run)).messages.map(({ kind }) => kind)).toEqual(["question", "answer", "reply"]);
  expect(lastResult(requests[1]).result).toEqual({ answer: "Dusk" });
});

test("a comment during the closing reply keeps the run going, and gets a decision", async () => {
  const world = await serveWithModel();
  const { run, requests } = await world.perform([
    note("draft"),
    meanwhile(() => world.propose([comment("c", "draft", { text: "Warmer" })]), say("Done.")),
    call("update_node", { node: "draft", text: "Warm" }),
    say("Warmer now."),
  ]);
  expect(lastTold(requests[2])).toContain('"node":"draft","text":"Warmer"');
  expect(run).toMatchObject({ status: "succeeded", feedback: [{ source: "person", decision: "repair" }] });
  expect((await world.admin.steps(world.id))[0]).toMatchObject({
    feedback: [{ kind: "comment", decision: "repair" }],
    repair: "repair",
  });
});

test("a comment drops the calls that were planned before it, also across a restart", async () => {
  const world = await serveWithModel();
  await world.propose([create("brief")]);
  const three = calls(...["a", "b", "c"].map((id) => ["create_nodes", { nodes: [{ id }] }]));
  const object = () => world.propose([comment("c", "brief", { text: "One is enough" })]);
  const { run, requests } = await world.perform([
    meanwhile(object, three),
    call("ask", { question: "Sure?" }),
    say("One."),
  ]);
  await world.restart();
  await world.admin.answer(world.id, run.id, { step: run.question.step, text: "Yes" });
  expect((await settled(world, run)).outputs).toEqual(["a"]);
  const results = requests[2].messages
    .filter(({ role }) => role === "tool")
    .map(({ content }) => JSON.parse(content).error);
  expect(results).toEqual([undefined, "not_made", "not_made", undefined]);
});

test("a question after a passed check is no decision to ask about it", async () => {
  const world = await serveWithModel();
  await world.propose([create("note", { text: "Sound" })]);
  const { run } = await world.perform([call("verify", { nodes: ["note"] }), call("ask", { question: "What next?" })]);
  expect(run.feedback).toMatchObject([{ verdict: "pass", decision: "continue" }]);
});

test("a later comment can be sent to the agent, and its decision joins the step that it was about", async () => {
  const world = await serveWithModel();
  await world.perform([note("draft"), say("Done.")], { request: "Write a draft" });
  await world.propose([comment("c", "draft", { text: "Shorter" })]);
  const requests = world.model.plays([
    call("decide", { decision: "continue", reason: "It is one word." }),
    say("It cannot be."),
  ]);
  const run = await settled(world, await world.admin.sendComment(world.id, (await canvasOf(world)).comments.get("c")));
  expect(lastTold(requests[0])).toMatch(/^Shorter[\s\S]*Write a draft/);
  expect(run.feedback).toMatchObject([{ decision: "continue", reason: "It is one word." }]);
  expect((await world.admin.steps(world.id))[0].repair).toBe("continue");
});

test("steering reaches the next turn, and the agent may decide to stop", async () => {
  const world = await serveWithModel();
  const steer = async () => world.admin.steer(world.id, (await world.admin.runs(world.id))[0].id, "Make it a film");
  const { run, requests } = await world.perform([
    meanwhile(steer, note("a")),
    call("decide", { decision: "stop", reason: "I have no camera." }),
  ]);
  expect(lastTold(requests[1])).toContain("Make it a film");
  expect(run).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("no camera"),
    feedback: [{ decision: "stop" }],
  });
  await expect(world.admin.steer(world.id, run.id, "Hello?")).rejects.toThrow("has ended");
});

test("a run does not succeed while its plan has an open item", async () => {
  const world = await serveWithModel();
  const plan = (status) => call("set_plan", { plan: [{ text: "Write", status }] });
  const mended = await world.perform([plan("open"), say("Done."), plan("done"), say("Really done.")]);
  expect([mended.run.status, lastTold(mended.requests[2])]).toEqual([
    "succeeded",
    expect.stringContaining('"Write" open'),
  ]);
  const stubborn = await world.perform([plan("open"), ...Array(9).fill(say("Done."))]);
  expect([stubborn.run.status, stubborn.requests.length]).toEqual(["failed", 4]);
});

test("undo takes back a run's work and keeps what people did meanwhile and since", async () => {
  const world = await serveWithModel();
  await world.propose([
    create("brief", { text: "Old" }),
    create("doomed", { text: "Precious" }),
    link("brief", "doomed"),
  ]);
  const { run } = await world.perform(
    [
      calls(
        ["update_node", { node: "brief", text: "New" }],
        ["delete_nodes", { nodes: ["doomed"] }],
        ["remember", { kind: "decision", text: "Be brief" }],
        ["create_nodes", { nodes: ["plain", "edited", "cited", "chosen"].map((id) => ({ id, inputs: ["brief"] })) }],
      ),
      meanwhile(() => world.propose([create("mine"), update("brief", { title: "Mine" })]), say("Done.")),
    ],
    { grant: { approve: [] } },
  );
  await world.propose([update("edited", { text: "By hand" }), link("cited", "mine"), choose("chosen")]);
  await world.admin.undoRun(world.id, run.id);
  const { nodes, edges, memories, runs } = await canvasOf(world);
  expect([...nodes.keys()].sort()).toEqual(["brief", "chosen", "cited", "doomed", "edited", "mine"]);
  expect([nodes.get("brief"), nodes.get("doomed")]).toMatchObject([
    { text: "Old", title: "Mine" },
    { text: "Precious" },
  ]);
  expect([edges.has("brief-doomed"), memories.size, runs.get(run.id).undone]).toEqual([true, 0, true]);
  await expect(world.admin.undoRun(world.id, run.id)).rejects.toThrow("already been undone");
});

test("deleting a project ends its runs", async () => {
  const world = await serveWithModel();
  await world.perform([call("ask", { question: "When?" })]);
  await world.admin.deleteProject(world.id);
  await expect.poll(() => world.server.bridge.openRooms).toBe(0);
});
