import { expect, test } from "vitest";
import { activityOf } from "../../../../projections/history/activity.ts";
import { choose, comment, create, link, move, remove, unlink, update } from "../../../support/drafts.ts";
import { serve } from "../../../support/server.ts";

async function activityAfter(work) {
  const world = await serve();
  const [writer, agent] = [await world.join({ name: "Writer" }), await world.join({ name: "Tidier", kind: "agent" })];
  await writer.propose([create("a", { title: "A" }), create("b", { title: "B" }), create("c", { title: "$& C" })]);
  const before = (await world.log()).length;
  await work(writer, agent);
  const [events, { canvas }] = [await world.log(), await world.admin.replay(world.id)];
  const since = (events) => activityOf(events, canvas).filter(({ after }) => after >= before);
  return { events, since, summaries: since(events).map(({ summary }) => summary) };
}

test("like proposals in a row are one activity, until another actor, intent or deed comes between", async () => {
  const { summaries } = await activityAfter(async (writer, agent) => {
    for (const id of ["a", "b", "a", "c"]) await writer.propose([move(id, 1, 1)]);
    await agent.propose([move("a", 2, 2)]);
    await agent.propose([move("b", 2, 2)], { intent: "Tidy" });
    await agent.propose([update("c", { width: 90 })], { intent: "Tidy", basedOn: agent.confirmed.seq });
  });
  expect(summaries).toEqual(["moved “A” and 2 more", "moved “A”", "moved “B”", "resized “$& C”"]);
});

test("a long pause ends an activity, and the spans leave no gap", async () => {
  const { events, since } = await activityAfter(async (writer) => {
    await writer.propose([move("a", 1, 1), move("b", 1, 1)]);
    await writer.propose([move("a", 2, 2)]);
  });
  const head = events.length;
  expect(since(events)).toMatchObject([{ after: head - 3, until: head }]);
  events[head - 1].at = new Date(Date.now() + 3_600_000).toISOString();
  expect(since(events)).toMatchObject([
    { after: head - 3, until: head - 1 },
    { after: head - 1, until: head },
  ]);
});

test("links and comments count for their nodes, which keep their names once deleted", async () => {
  const { summaries } = await activityAfter(async (writer) => {
    for (const draft of [link("a", "b"), unlink("a-b"), comment("note", "b"), remove("b")])
      await writer.propose([draft]);
  });
  expect(summaries).toEqual(["linked “A” and “B”", "unlinked “A” and “B”", "commented on “B”", "deleted “B”"]);
});

test("a note that grows while it is written in stays one activity", async () => {
  const { summaries } = await activityAfter(async (writer) => {
    const editor = writer.editText("a");
    for (const height of [200, 220]) {
      editor.set(`As tall as ${height}`);
      await writer.propose([update("a", { height })]);
    }
    await writer.propose([update("b", { height: 200 })]);
  });
  expect(summaries).toEqual(["wrote in “A”", "resized “B”"]);
});

test("a deleted note is named by what was typed in it", async () => {
  const { summaries } = await activityAfter(async (writer) => {
    await writer.propose([create("note")]);
    writer.editText("note").set("Buy ink");
    await writer.propose([remove("note")]);
  });
  expect(summaries.at(-1)).toBe("deleted “Buy ink”");
});

test.for([
  [choose("a"), link("a", "b", "lineage"), choose("b")],
  [link("a", "b", "lineage"), choose("a"), choose("b")],
])("a change of selection names only the version that is now selected (%#)", async (drafts) => {
  const { summaries } = await activityAfter(async (writer) => {
    for (const draft of drafts) await writer.propose([draft]);
  });
  expect(summaries.at(-1)).toBe("selected “B”");
});

test("two members who type at the same time have one activity each", async () => {
  const { summaries } = await activityAfter(async (...members) => {
    await expect.poll(() => members[1].canvas.nodes.has("a")).toBe(true);
    const editors = members.map((member) => member.editText("a"));
    for (const turn of [0, 1, 0, 1, 0]) {
      const landed = new Promise((resolve) => members[turn].on("change", () => members[turn].pending || resolve(turn)));
      editors[turn].text.insert(0, "x");
      await landed;
    }
  });
  expect(summaries).toEqual(["wrote in “A”", "wrote in “A”"]);
});
