import { describe, expect, test, vi } from "vitest";
import { textOf } from "../../../projections/canvas/fold-nodes.ts";
import { looksOf } from "../../support/canvas.ts";
import { networkTo } from "../../support/client-network.ts";
import { create, link, move, remove, update } from "../../support/drafts.ts";
import { serve } from "../../support/server.ts";
import { memoryStorage } from "../../support/storage.ts";

function heard(client, name) {
  const listener = vi.fn();
  client.on(name, listener);
  return () => listener.mock.calls.map(([first]) => first);
}

test("a change shows at once, and leaves the other nodes the same objects", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);
  const client = await world.join();
  const [untouched, events] = [client.canvas.nodes.get("b"), heard(client, "events")];

  const receipt = client.propose([move("a", 5, 5)], { intent: "Tidy" });

  expect([client.canvas.nodes.get("a").x, client.confirmed.nodes.get("a").x, client.pending]).toEqual([5, 0, 1]);
  expect(client.canvas.seq).toBe(client.confirmed.seq);
  await receipt;
  expect([client.confirmed.nodes.get("a").x, client.pending]).toEqual([5, 0]);
  expect(client.canvas.nodes.get("b")).toBe(untouched);
  expect(events()).toMatchObject([[{ type: "node.moved", intent: "Tidy" }]]);
});

test("one refused edit of an offline batch loses nothing else, and its words come back", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);
  const network = await networkTo(world);
  const client = await world.join({ via: network.url });
  const rejections = heard(client, "rejected");

  network.cut();
  const receipts = [move("b", 1, 1), update("a", { text: "A paragraph" }), create("c")].map((draft) =>
    client.propose([draft]),
  );
  await world.propose([remove("a")]);
  network.restore();

  expect((await Promise.all(receipts)).map(({ accepted }) => accepted)).toEqual([true, false, true]);
  expect([...client.canvas.nodes.keys()]).toEqual(["b", "c"]);
  expect(rejections()).toMatchObject([{ code: "conflict", words: "A paragraph" }]);
});

test.each([
  ["NaN", () => move("a", Number.NaN, 0)],
  ["a date among the params", () => update("a", { params: { when: new Date() } })],
  ["a text update that is none", (base) => ({ type: "text.edited", data: { id: "a", base, update: "yMjI" } })],
])("%s gets a receipt, not an exception, and is not kept", async (_name, draftOn) => {
  const [world, storage] = [await serve(), memoryStorage()];
  await world.propose([create("a", { text: "Kept" })]);
  const client = await world.join({ storage });

  const receipt = client.propose([draftOn(textOf(client.canvas, client.canvas.nodes.get("a")).base)]);

  expect(client.canvas.nodes.get("a")).toMatchObject({ x: 0, text: "Kept" });
  expect(await receipt).toMatchObject({ code: "invalid" });
  expect(storage.length).toBe(0);
});

test.each([
  ["nothing", undefined, ""],
  ["a draft outside a list", create("b", { text: "Mine" }), "Mine"],
  ["a hole in the list", [null, create("b", { text: "Mine" })], "Mine"],
  ["a draft without data", [{ type: "node.created", id: "b" }], ""],
  ["typing without data", [{ type: "text.edited", data: "a" }], ""],
])("proposing %s gets a receipt and a rejection", async (_name, events, words) => {
  const world = await serve();
  await world.propose([create("a")]);
  const client = await world.join();
  const rejections = heard(client, "rejected");
  client.editText("a");

  expect(await client.propose(events)).toMatchObject({ code: "invalid" });

  expect(rejections()).toMatchObject([{ code: "invalid", words }]);
});

test("a malformed proposal does not answer for a pending one with the same id", async () => {
  const [world, storage] = [await serve(), memoryStorage()];
  const client = await world.join({ storage });

  const sound = client.propose([create("a")], { id: "same" });

  expect(await client.propose([], { id: "same" })).toMatchObject({ code: "invalid" });
  expect(storage.length).toBe(1);
  expect(await sound).toMatchObject({ accepted: true });
});

describe("with storage", () => {
  async function offlineTab() {
    const [world, storage] = [await serve(), memoryStorage()];
    const [network, { token }] = [await networkTo(world), await world.invite()];
    const tab = await world.join({ token, storage, via: network.url });
    network.cut();
    return { world, storage, network, token, tab };
  }

  test("pending proposals outlive the page, in order, and only for their author", async () => {
    const { world, storage, token, tab } = await offlineTab();
    const receipt = tab.propose([create("a")], { id: "z" });
    tab.editText("a").set("Typed offline");
    tab.propose([move("a", 1, 1)], { id: "a" });
    tab.close();
    expect(await receipt).toMatchObject({ code: "unavailable" });

    expect((await world.join({ storage })).pending).toBe(0);
    const reloaded = await world.join({ token, storage });

    expect(reloaded.canvas.nodes.get("a")).toMatchObject({ x: 1, text: "Typed offline" });
    await expect.poll(() => storage.length).toBe(0);
    expect(reloaded.confirmed.nodes.get("a")).toMatchObject({ x: 1, text: "Typed offline" });
  });

  test("a proposal that two tabs both send lands once", async () => {
    const { world, storage, network, token, tab } = await offlineTab();
    const receipt = tab.propose([create("a")]);
    const second = await world.join({ token, storage });
    await expect.poll(() => second.pending).toBe(0);

    network.restore();

    expect(await receipt).toMatchObject({ accepted: true, seq: 4 });
    expect(await world.log()).toHaveLength(4);
  });

  test("an entry that cannot be read is passed over and left", async () => {
    const { world, storage, token, tab } = await offlineTab();
    for (const id of ["a", "b"]) tab.propose([create(id)]);
    storage.setItem(storage.key(0), "{");

    const reloaded = await world.join({ token, storage });

    await expect.poll(() => [...reloaded.confirmed.nodes.keys()]).toEqual(["b"]);
    expect(storage.length).toBe(1);
  });

  test("a full storage is reported, and the proposal is still sent", async () => {
    const { storage, network, tab } = await offlineTab();
    const unsaved = heard(tab, "unsaved");
    storage.setItem = () => {
      throw new Error("Quota");
    };

    const receipt = tab.propose([create("a")]);
    network.restore();

    expect(await receipt).toMatchObject({ accepted: true });
    expect(unsaved()).toMatchObject([{ message: "Quota" }]);
  });
});

describe("undo", () => {
  test("walks back through every change and forward again, without waiting for receipts", async () => {
    const world = await serve();
    const client = await world.join();
    const states = [looksOf(client.canvas)];
    for (const events of [
      [create("a", { text: "One" }), create("b")],
      [link("a", "b", "dependency")],
      [move("a", 5, 5), update("a", { text: "Two", color: "3" })],
      [remove("a")],
    ]) {
      client.propose(events);
      states.push(looksOf(client.canvas));
    }
    const step = (direction) => [client[direction](), looksOf(client.canvas)];

    const steps = [...Array(4).fill("undo"), ...Array(4).fill("redo")].map(step);

    expect(steps.map(([, looks]) => looks)).toEqual([3, 2, 1, 0, 1, 2, 3, 4].map((index) => states[index]));
    expect(await Promise.all(steps.map(([receipt]) => receipt))).toMatchObject(Array(8).fill({ accepted: true }));
    expect([looksOf(client.confirmed), client.canUndo, client.canRedo]).toEqual([states[4], true, false]);
  });

  test("passes over a change that was refused, and stops at one that others have left nothing of", async () => {
    const world = await serve();
    await world.propose([create("a"), create("b")]);
    const client = await world.join();
    await client.propose([move("a", 1, 1)]);
    await client.propose([update("b", { title: "Mine" })]);
    await client.propose([move("missing", 1, 1)]);
    await world.propose([update("b", { title: "Theirs" })]);
    await expect.poll(() => client.canvas.nodes.get("b").title).toBe("Theirs");

    expect(await client.undo()).toMatchObject({ unchanged: true, skipped: [{ id: "b" }] });
    expect([client.confirmed.nodes.get("a").x, client.canRedo]).toEqual([1, false]);
    await client.undo();

    expect([...client.confirmed.nodes.values()]).toMatchObject([{ x: 0 }, { title: "Theirs" }]);
    expect(await client.undo()).toBeUndefined();
  });

  test("does not overwrite an edit that crosses it on the way", async () => {
    const world = await serve();
    await world.propose([create("a", { title: "Old" })]);
    const network = await networkTo(world);
    const client = await world.join({ via: network.url });
    await client.propose([update("a", { title: "Mine", color: "1" })]);

    network.cut();
    await world.propose([update("a", { title: "Theirs" })]);
    const undone = client.undo();
    network.restore();

    expect(await undone).toMatchObject({ accepted: true });
    const { title, color } = client.confirmed.nodes.get("a");
    expect([title, color]).toEqual(["Theirs", undefined]);
  });

  test("a new change ends what could be redone", async () => {
    const client = await (await serve()).join();
    await client.propose([create("a")]);
    await client.undo();
    expect(client.canRedo).toBe(true);

    await client.propose([create("b")]);

    expect(await client.redo()).toBeUndefined();
  });
});
