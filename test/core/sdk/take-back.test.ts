import { describe, expect, test } from "vitest";
import { staleNodes, threadsOf } from "../../../client/sdk/index.ts";
import { copyNodes, moveCut } from "../../../projections/editing/clipboard.ts";
import { visibleIn } from "../../support/canvas.ts";
import { choose, comment, create, link, lock, move, remove, unlock, update } from "../../support/drafts.ts";
import { press } from "../../support/runs.ts";
import { memoryStorage } from "../../support/storage.ts";
import { team } from "../../support/team.ts";

const append = (words) => (text) => text.insert(text.length, words);

describe("text", () => {
  test("a revert removes exactly one member's insertions and brings back their deletions", async () => {
    const { world, a, b, synced } = await team([create("n", { text: "Pay 5 thousand" })]);
    b.type("n", (text) => text.applyDelta([{ insert: "NOT " }, { retain: 4 }, { delete: 1 }, { insert: "95" }]));
    await synced();
    a.type("n", (text) => text.applyDelta([{ retain: 2 }, { insert: "😀" }, { retain: 17 }, { insert: " today" }]));
    await synced();

    const { skipped } = await a.api.revert(world.id, { actor: b.me.actor, after: 0 });

    expect([(await synced()).nodes.get("n").text, skipped]).toEqual(["😀Pay 5 thousand today", []]);
  });

  test("a character that was deleted and brought back still goes when its insertion is undone", async () => {
    const { a, b, synced } = await team([create("n")]);
    a.type("n", append("abc"));
    a.type("n", (text) => text.delete(1, 1));
    await synced();
    b.type("n", append("!"));
    await synced();

    const texts = [];
    for (const key of ["undo", "redo", "undo", "undo", "redo"]) {
      await a[key]();
      texts.push(a.confirmed.nodes.get("n").text);
    }

    expect(texts).toEqual(["abc!", "ac!", "abc!", "!", "abc!"]);
  });

  test("a new note keeps its typing through two undos and two redos", async () => {
    const { a, synced } = await team();
    void a.propose([create("n")]);
    a.type("n", append("Hello"));

    for (const key of ["undo", "undo", "redo", "redo"]) void a[key]();

    expect([a.canvas.nodes.get("n").text, (await synced()).nodes.get("n").text]).toEqual(["Hello", "Hello"]);
  });

  test("typing is undone after the deletion of its note is", async () => {
    const { a, synced } = await team([create("n", { text: "Old" })]);
    a.type("n", append(" and new"));
    void a.propose([remove("n")]);

    for (const key of ["undo", "undo"]) void a[key]();

    expect((await synced()).nodes.get("n").text).toBe("Old");
  });
});

describe("other people's work", () => {
  test.each(["undo", "revert"])("a note that someone has commented on outlasts its author's %s", async (way) => {
    const { world, a, b, synced } = await team();
    await a.propose([create("n", { text: "Plan" })]);
    await b.propose([comment("c", "n")]);

    const { skipped } = await (way === "undo" ? a.undo() : b.api.revert(world.id, { actor: a.me.actor, after: 0 }));

    expect(skipped).toEqual([{ kind: "node", id: "n", detail: "Skipped “Plan”: it has been commented on since." }]);
    expect(visibleIn(await synced()).comments).toHaveLength(1);
  });

  test("an undo that has to skip its whole step says so, and changes nothing else", async () => {
    const { a, b, synced } = await team([create("z", { title: "Z" })]);
    await a.propose([create("pasted")]);
    await a.propose([move("z", 1, 1)]);
    await b.propose([move("z", 2, 2)]);
    const { seq } = await synced();

    const receipt = await a.undo();

    expect(receipt).toMatchObject({ seq, skipped: [{ detail: "Skipped “Z”: its position has been changed since." }] });
  });

  test("nobody can undo another member's proposal", async () => {
    const { a, b, synced } = await team();
    const { id } = await a.propose([create("n")]);

    expect(await b.propose([], { undoes: [id] })).toMatchObject({ unchanged: true, skipped: [{ kind: "proposal" }] });
    expect((await synced()).nodes.has("n")).toBe(true);
  });

  test("an undo is held to the grant as it is now", async () => {
    const { world, a, synced } = await team([create("n")]);
    await a.propose([remove("n")]);
    await world.admin.setMember(world.id, a.me.actor, { role: "commenter" });

    expect(await a.undo()).toMatchObject({ accepted: false, code: "forbidden" });
    expect((await synced()).nodes.size).toBe(0);
  });

  test("undoing an unlock gives the lock back to whoever held it", async () => {
    const { a, b } = await team([create("n")]);
    await b.propose([lock("n")]);
    await expect.poll(() => a.canvas.nodes.get("n").lockedBy).toBeDefined();
    await a.propose([unlock("n")]);

    await a.undo();

    expect(a.confirmed.nodes.get("n").lockedBy).toBe(b.me.actor);
  });

  test("replies outlast the first comment of their thread, and can be answered", async () => {
    const { a, b, synced } = await team([create("n")]);
    await a.propose([comment("first", "n")]);
    await b.propose([comment("reply", "n", { thread: "first" })]);
    await a.propose([{ type: "comment.deleted", data: { id: "first" } }]);

    await b.propose([comment("more", "n", { thread: "first" })]);

    expect(threadsOf((await synced()).comments.values()).get("first")).toMatchObject([{ id: "reply" }, { id: "more" }]);
  });

  test("a deletion made offline is a conflict if someone has rewritten the note", async () => {
    const { a, b, synced } = await team([create("n")]);
    a.goOffline();
    const deleting = a.propose([remove("n")]);
    await b.propose([update("n", { text: "Rewritten" })]);

    expect((await synced()).nodes.get("n").text).toBe("Rewritten");
    expect(await deleting).toMatchObject({ code: "conflict" });
  });

  test.each([
    ["select one each", [link("v1", "v2", "lineage")], choose("v2")],
    ["join two selected nodes as versions", [], link("v1", "v2", "lineage")],
  ])("one version stays selected when two members %s", async (_name, lineage, second) => {
    const { a, b, synced } = await team([create("v1"), create("v2"), ...lineage]);
    await a.propose([choose("v1")]);
    await b.propose(lineage.length > 0 ? [second] : [choose("v2"), second]);

    expect([...(await synced()).nodes.values()].map(({ choice }) => choice)).toEqual([undefined, "selected"]);
  });
});

describe("a deleted node", () => {
  const chain = [
    create("in"),
    create("n", { text: "Draft", readAt: 3 }),
    link("in", "n", "dependency"),
    comment("c", "n"),
  ];

  test.each(["undo", "restore"])("returns by %s as the same node, and takes offline typing", async (way) => {
    const { world, a, b, synced } = await team([...chain, update("in", { text: "Changed" })]);
    const before = await synced();
    b.type("n", append(" two"));
    await synced();
    b.goOffline();
    b.type("n", append(" offline"));
    await a.propose([remove("n")]);

    await (way === "undo" ? a.undo() : a.api.restore(world.id, { at: before.seq }));

    const expected = visibleIn(before);
    expected.nodes[1].text = way === "undo" ? "Draft two offline" : "Draft offline";
    expect(visibleIn(await synced())).toEqual(expected);
    expect(expected.nodes[1].stale).toBe(true);
  });

  test("keeps its links and comments when it is cut and pasted", async () => {
    const { a, synced } = await team(chain);
    const [before, copied] = [visibleIn(await synced()), copyNodes(a.canvas, ["n"])];
    const { id } = await a.propose([remove("n")]);

    await a.propose(moveCut(copied, { x: 50, y: 0 }), { undoes: [id] });

    before.nodes[1].x = 50;
    expect(visibleIn(await synced())).toEqual(before);
  });

  test("is one of 1,000 notes of 5 KB that a single undo brings back", async () => {
    const { world, a, synced } = await team();
    const ids = Array.from({ length: 1_000 }, (_, index) => `n${index}`);
    for (const half of [ids.slice(0, 500), ids.slice(500)]) {
      await world.propose(half.map((id) => create(id, { text: id.padEnd(5_000, ".") })));
    }
    const before = visibleIn(await synced());
    await a.propose(ids.map(remove));

    expect(await a.undo()).toMatchObject({ accepted: true, skipped: [] });
    expect(visibleIn(a.confirmed)).toEqual(before);
  });
});

test("a dependent is stale only while its input says something other than what it read", async () => {
  const { a, synced } = await team([create("in", { text: "Dusk" }), create("out"), link("in", "out", "dependency")]);
  const stale = [];
  for (const step of [
    () => a.type("in", append("!")),
    () => a.undo(),
    () => a.redo(),
    () => a.type("in", (text) => text.delete(4, 1)),
  ]) {
    step();
    stale.push(staleNodes(await synced()).has("out"));
  }
  expect(stale).toEqual([true, false, true, false]);
});

test("undoing a run that edited a note, and then the run that made it, removes the note", async () => {
  const { world, a, synced } = await team();
  const first = await press(world, "create_nodes", { nodes: [{ id: "n", text: "One" }] });
  const second = await press(world, "update_node", { node: "n", text: "Two" });

  await a.api.undoRun(world.id, second.id);
  a.undoable(await a.api.undoRun(world.id, first.id));
  expect((await synced()).nodes.size).toBe(0);

  await a.undo();
  expect([a.confirmed.nodes.get("n").text, a.confirmed.runs.get(first.id).undone]).toEqual(["One", undefined]);
});

test("typing that is refused after a reload comes back as the whole text that its author saw", async () => {
  const { world, a } = await team([create("n", { text: "Pay 5 thousand" })]);
  const [storage, { token }] = [memoryStorage(), await world.invite()];
  const page = await world.join({ token, storage, via: a.network.url });
  a.goOffline();
  const editor = page.editText("n");
  for (const text of ["Pay 95 thousand", "Pay 5 thousand", "NOT Pay 5 thousand"]) editor.set(text);
  page.close();
  await world.propose([remove("n")]);

  const reloaded = await world.join({ token, storage });

  expect(await new Promise((resolve) => reloaded.on("rejected", resolve))).toMatchObject({
    words: "NOT Pay 5 thousand",
  });
  await expect.poll(() => storage.length).toBe(0);
});

test("a fork from inside the first proposal is refused, since it would be empty", async () => {
  const { world } = await team();
  await expect(world.admin.fork(world.id, { name: "Fork", at: 1 })).rejects.toThrow("first proposal");
});
