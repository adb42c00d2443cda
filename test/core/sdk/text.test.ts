import { expect, test, vi } from "vitest";
import { networkTo } from "../../support/client-network.ts";
import { create, lock, remove, unlock, update } from "../../support/drafts.ts";
import { serve } from "../../support/server.ts";

async function writing(text) {
  const world = await serve();
  await world.propose([create("a", { text })]);
  const network = await networkTo(world);
  const [client, other] = [await world.join({ via: network.url }), await world.join()];
  const rejected = vi.fn();
  client.on("rejected", rejected);
  /** The log, both canvases and these editors all come to say `expected`. */
  const allSay = async (expected, ...editors) => {
    await expect.poll(() => client.pending + other.pending).toBe(0);
    expect((await world.admin.replay(world.id)).canvas.nodes.get("a").text).toBe(expected);
    await expect
      .poll(() => [
        ...[client, other].map(({ canvas }) => canvas.nodes.get("a").text),
        ...editors.map(({ text }) => `${text}`),
      ])
      .toEqual(Array(2 + editors.length).fill(expected));
  };
  return { world, network, client, other, rejected, allSay };
}

test("adjacent emoji that share a first half survive edits from both sides", async () => {
  const { network, client, other, allSay } = await writing("😀😁😂");
  const [mine, theirs] = [client.editText("a"), other.editText("a")];

  network.cut();
  mine.set("😃😀😁😂");
  theirs.set("😀😂😄");
  network.restore();

  await allSay("😃😀😂😄", mine, theirs);
});

test("undoing typing takes back only one's own", async () => {
  const { client, other, allSay } = await writing("middle");
  const [mine, theirs] = [client.editText("a"), other.editText("a")];
  mine.text.insert(0, "mine ");
  theirs.text.insert(6, " theirs");
  await allSay("mine middle theirs", mine, theirs);

  mine.undoManager.undo();

  await allSay("middle theirs", mine, theirs);
});

test("refused typing comes back as one rejection with all its words, and the editor carries on", async () => {
  const { world, network, client, rejected, allSay } = await writing("Kept");
  const editor = client.editText("a");

  network.cut();
  for (const piece of [" and", " refused"]) editor.text.insert(editor.text.length, piece);
  await world.propose([lock("a")]);
  network.restore();
  await allSay("Kept", editor);
  expect(rejected.mock.calls).toMatchObject([[{ code: "conflict", words: "Kept and refused" }]]);

  await world.propose([unlock("a")]);
  editor.text.insert(4, "!");
  await allSay("Kept!", editor);
});

test("an editor starts again when its node is deleted and made anew", async () => {
  const { world, client, allSay } = await writing("First");
  const [editor, restarted] = [client.editText("a"), vi.fn()];
  editor.on("restart", restarted);

  await world.propose([remove("a")]);
  await world.propose([create("a", { text: "Second" })]);
  await allSay("Second", editor);
  editor.text.insert(6, "!");

  await allSay("Second!", editor);
  expect(restarted).toHaveBeenCalled();
});

test("an editor opened while a replacement of the text is pending is neither garbled nor refused", async () => {
  const { network, client, rejected, allSay } = await writing("The red fox");

  network.cut();
  client.propose([update("a", { text: "The quick red fox" })]);
  const editor = client.editText("a");
  editor.text.insert(editor.text.length, " sleeps");
  network.restore();

  await allSay("The quick red fox sleeps", editor);
  expect(rejected).not.toHaveBeenCalled();
});

test("an editor opened on a node whose return is pending takes no edits of the node before it", async () => {
  const { world, network, client, allSay } = await writing("First");

  network.cut();
  await world.propose([update("a", { text: "Fist of theirs" })], { token: client.api.token });
  client.propose([remove("a"), create("a", { text: "Second" })]);
  const [editor, shown] = [client.editText("a"), new Set()];
  client.on("change", () => shown.add(`${editor.text}`));
  network.restore();

  await allSay("Second", editor);
  expect([...shown]).toEqual(["Second"]);
});
