import { expect, test } from "vitest";
import { TrajectoryRow } from "../../../../../schema/trajectory.ts";
import { choose, comment, create, move, remove, update } from "../../../../support/drafts.ts";
import { serve } from "../../../../support/server.ts";

async function rowsOf(world, { token, query = "", project = world.id } = {}) {
  const { body } = await world.http("GET", `/projects/${project}/trajectory?format=jsonl&${query}`, { token });
  return body
    .split("\n")
    .slice(0, -1)
    .map((line) => TrajectoryRow.parse(JSON.parse(line)));
}

/** An agent has made a draft in events 5 and 6, and was refused a deletion in event 7. */
async function drafted() {
  const world = await serve();
  await world.propose([create("brief")]);
  const agent = await world.invite({ kind: "agent", grant: { events: ["node.created", "node.moved"] } });
  const { token } = agent;
  await world.propose([create("draft"), move("draft", 4, 4)], { token, basedOn: 4, intent: "Write a draft" });
  await world.propose([remove("brief")], { token, basedOn: 6, intent: "A secret plan" });
  return { world, agent };
}

test("each of an agent's proposals is a row of nine parts, and a person's is none", async () => {
  const { world, agent } = await drafted();

  const rows = await rowsOf(world);

  expect(rows).toMatchObject([
    {
      actor: agent.actor,
      request: "Write a draft",
      before: 4,
      manifest: { kinds: expect.arrayContaining(["text", "deck"]) },
      grant: { events: ["node.created", "node.moved"] },
      action: { basedOn: 4, events: [create("draft"), move("draft", 4, 4)] },
      observation: { accepted: true, seq: 6 },
      feedback: [],
      repair: null,
      after: 6,
    },
    {
      request: "A secret plan",
      before: 6,
      action: { events: [remove("brief")] },
      observation: { accepted: false, code: "forbidden", detail: expect.stringContaining("node.deleted") },
      after: 7,
    },
  ]);
  const changed = async ({ before, after }) =>
    (await world.admin.diff(world.id, before, after)).nodes.map(({ id }) => id);
  expect(await Promise.all(rows.map(changed))).toEqual([["draft"], []]);
});

test("refused content is for its author and the owners only", async () => {
  const { world, agent } = await drafted();
  const { token } = await world.invite({ role: "editor" });

  const [, seenByEditor] = await rowsOf(world, { token });

  expect(seenByEditor).toMatchObject({ request: null, action: { events: null }, observation: { code: "forbidden" } });
  expect(JSON.stringify({ ...seenByEditor, manifest: null })).not.toMatch(/secret|brief/);
  expect((await rowsOf(world, agent))[1].request).toBe("A secret plan");
});

test("what people do to a step's output is feedback on that step", async () => {
  const { world } = await drafted();
  await world.propose([update("draft", { text: "One" }), update("draft", { text: "Two" }), move("draft", 9, 9)]);
  await world.propose([comment("c", "draft", { text: "Warmer" }), choose("draft", "rejected"), move("brief", 1, 1)]);

  const [made, refused] = await rowsOf(world);

  expect(made.feedback).toMatchObject([
    { kind: "edit", node: "draft", actor: "admin", seq: 9 },
    { kind: "move" },
    { kind: "comment", text: "Warmer" },
    { kind: "rejected" },
  ]);
  expect(refused.feedback).toEqual([]);
});

test("a row keeps the grant of its moment, through a change, a revocation and a restart", async () => {
  const { world, agent } = await drafted();
  const before = await rowsOf(world);

  await world.admin.setMember(world.id, agent.actor, { role: "viewer" });
  await world.admin.revoke(world.id, agent.actor);
  await world.restart();

  expect(await rowsOf(world)).toEqual(before);
});

test("one agent's rows can be asked for, and a fork has none of its origin's", async () => {
  const { world } = await drafted();
  const { actor, token } = await world.invite({ kind: "agent" });
  await world.propose([create("other")], { token });

  expect(await rowsOf(world, { query: `actor=${actor}` })).toMatchObject([{ actor }]);
  expect(await rowsOf(world, { project: (await world.admin.fork(world.id, { name: "Fork" })).id })).toEqual([]);
});
