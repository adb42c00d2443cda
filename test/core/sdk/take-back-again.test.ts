import { expect, test } from "vitest";
import { staleNodes } from "../../../client/sdk/index.ts";
import { visibleIn } from "../../support/canvas.ts";
import { comment, create, link, move, remove, update } from "../../support/drafts.ts";
import { press } from "../../support/runs.ts";
import { team } from "../../support/team.ts";

test("a node that is deleted, brought back and changed returns as it was, and as it became", async () => {
  const { a, synced } = await team([create("n", { text: "Old" })]);
  const first = visibleIn(await synced());
  await a.propose([remove("n")], { id: "cut" });
  void a.propose([], { undoes: ["cut"], undoStep: "paste" });
  await a.propose([move("n", 500, 500), update("n", { text: "Old and new" })], { undoStep: "paste" });
  const last = visibleIn(await synced());

  for (const [key, expected] of [
    ["undo", first],
    ["redo", last],
    ["undo", first],
  ]) {
    await a[key]();
    await a[key]();
    expect(visibleIn(await synced())).toEqual(expected);
  }
});

test("a checkpoint and a memory return with their author, and in their place", async () => {
  const { world, a, b, synced } = await team();
  await a.propose([{ type: "checkpoint.created", data: { id: "c", name: "Draft" } }]);
  for (const id of ["forgotten", "edited"]) await a.api.remember(world.id, { id, kind: "decision", text: "Blue" });
  const recordsIn = ({ checkpoints, memories }) => [[...checkpoints.values()], [...memories.values()]];
  const before = recordsIn(await synced());
  await b.propose([{ type: "checkpoint.deleted", data: { id: "c" } }]);
  await b.api.forget(world.id, "forgotten");
  await b.api.remember(world.id, { id: "edited", kind: "decision", text: "Red" });

  await b.api.revert(world.id, { actor: b.me.actor, after: 0 });

  expect(recordsIn(await synced())).toEqual(before);
});

test("what an undone run had to leave can be taken back once nothing keeps it", async () => {
  const { world, a, synced } = await team();
  const run = await press(world, "create_nodes", { nodes: [{ id: "n", text: "One" }] });
  await a.propose([comment("c", "n")]);
  expect((await a.api.undoRun(world.id, run.id)).skipped).toHaveLength(1);
  await expect(a.api.undoRun(world.id, run.id)).rejects.toThrow(/already been undone.*commented on since/);
  await a.undo();

  await a.api.undoRun(world.id, run.id);

  expect((await synced()).nodes.size).toBe(0);
  await expect(a.api.undoRun(world.id, run.id)).rejects.toThrow("already been undone");
});

test("an export lists a node that has returned in its old place, which is its place in the stack", async () => {
  const { world, a } = await team([create("under"), create("over")]);
  await a.propose([remove("under")]);
  await a.undo();
  const { nodes } = await (await a.api.export(world.id, { format: "json-canvas" })).json();
  expect(nodes.map(({ id }) => id)).toEqual(["under", "over"]);
});

test.for([
  ["before any typing", "", [true, false, true]],
  ["in the middle of the typing", " half", [true, true, true]],
])("an output that read its input %s is stale only while the input differs from that", async ([, early, expected]) => {
  const { a, b, synced } = await team([create("in", { text: "Brief" })]);
  const editor = a.editText("in", { undoStep: "typing" });
  editor.set(`Brief${early}`);
  const readAt = (await synced()).seq;
  editor.set(`Brief${early} more`);
  editor.close();
  await synced();
  await b.propose([create("out", { readAt }), link("in", "out", "dependency")]);

  const stale = [];
  for (const step of [() => undefined, () => a.undo(), () => a.redo()]) {
    await step();
    stale.push(staleNodes(await synced()).has("out"));
  }
  expect(stale).toEqual(expected);
});
