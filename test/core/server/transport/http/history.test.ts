import { describe, expect, test } from "vitest";
import { fold } from "../../../../../projections/canvas/fold.ts";
import { toSnapshot } from "../../../../../projections/canvas/snapshot.ts";
import { comment, create, link, move, remove, update } from "../../../../support/drafts.ts";
import { faultsIn } from "../../../../support/log.ts";
import { serve } from "../../../../support/server.ts";

/** Events 3 to 5 draw a sketch, and events 6 to 8 rework it. */
async function reworked() {
  const world = await serve();
  await world.propose([create("a", { text: "First" }), create("b"), link("a", "b", "dependency")]);
  await world.propose([update("a", { text: "Second" }), remove("b"), create("c")]);
  const get = async (path, project = world.id) => (await world.http("GET", `/projects/${project}/${path}`)).body;
  return Object.assign(world, { get });
}

const SKETCH = { nodes: [{ id: "a", text: "First" }, { id: "b" }], edges: [{ id: "a-b" }] };
const REWORK = { nodes: [{ id: "a", text: "Second" }, { id: "c" }], edges: [] };

test("the canvas at every event is the fold of the log up to it", async () => {
  const { admin, id, log, get } = await reworked();
  const events = await log();

  for (let at = 0; at <= events.length; at++) {
    expect(toSnapshot((await admin.replay(id, at)).canvas)).toEqual(toSnapshot(fold(events.slice(0, at))));
  }
  expect(await get("canvas?at=5")).toMatchObject({ seq: 5, ...SKETCH });
  expect(await get("canvas")).toMatchObject({ seq: 8, ...REWORK });
});

test("a diff runs in either direction, and to the head by default", async () => {
  const { admin, id } = await reworked();
  const outline = ({ nodes, edges }) =>
    [...nodes, ...edges].map(({ id, before, after, fields }) => `${id} ${before ? (after ? fields : "gone") : "new"}`);

  expect(outline(await admin.diff(id, 5))).toEqual(["a text", "b gone", "c new", "a-b gone"]);
  expect(outline(await admin.diff(id, 8, 5))).toEqual(["a text", "c gone", "b new", "a-b new"]);
  expect(outline(await admin.diff(id, 5, 5))).toEqual([]);
});

test("a node's graph is answered for any event", async () => {
  const { get } = await reworked();
  expect(await get("nodes/b/graph?at=5")).toEqual({ upstream: ["a"], downstream: [], versions: ["b"], stale: null });
  expect((await get("nodes/b/graph?at=6")).stale).toEqual({ reason: "changed", input: "a" });
  expect((await get("canvas?at=6")).nodes.map(({ stale }) => stale)).toEqual([false, true]);
  expect(await get("nodes/b/graph")).toMatchObject({ code: "not_found" });
});

describe("a fork", () => {
  test.each([
    [0, 0],
    [2, 2],
    [5, 5],
    [7, 5],
    [8, 8],
  ])("at event %i has the canvas and the history up to event %i", async (at, kept) => {
    const { http, id, log, get, server } = await reworked();

    const { status, body: fork } = await http("POST", `/projects/${id}/forks`, { json: { at, name: "Fork" } });

    expect(status).toBe(201);
    const { nodes, edges } = await get(`canvas?at=${kept}`);
    expect(await get("canvas", fork.id)).toMatchObject({ seq: fork.head, name: "Fork", nodes, edges });
    const history = await log(fork.id);
    expect(history.slice(0, kept)).toEqual((await log()).slice(0, kept));
    expect(history[kept]).toMatchObject({ type: "project.forked", data: { from: id, seq: kept } });
    expect(await faultsIn(server.store, fork.id)).toEqual([]);
  });

  test("belongs to its maker and to none of the origin's members", async () => {
    const { admin, http, id } = await reworked();
    const [maker, other] = [await admin.createAccount({ name: "Maker" }), await admin.createAccount({ name: "Other" })];
    await admin.setMember(id, maker.id, { role: "editor" });
    await admin.setMember(id, other.id, { role: "owner" });

    const fork = (await http("POST", `/projects/${id}/forks`, { token: maker.token, json: { name: "Mine" } })).body;

    expect(await admin.members(fork.id)).toMatchObject([{ actor: maker.id, role: "owner" }]);
    expect((await http("GET", `/projects/${fork.id}/canvas`, { token: other.token })).status).toBe(403);
    expect((await http("GET", "/projects", { token: other.token })).body.projects).toMatchObject([{ id }]);
  });

  test("changes independently, and outlives its origin", async () => {
    const { admin, id, propose, get, restart } = await reworked();
    const fork = await admin.fork(id, { at: 5, name: "Fork" });
    await propose([move("b", 9, 9)], { project: fork.id });
    expect(await get("canvas")).toMatchObject({ seq: 8, ...REWORK });

    await admin.deleteProject(id);
    await restart();

    expect((await get("canvas", fork.id)).nodes).toMatchObject([{ text: "First" }, { id: "b", x: 9 }]);
    expect(await get("canvas?at=5", fork.id)).toMatchObject(SKETCH);
    expect(await get("canvas")).toMatchObject({ code: "not_found" });
  });
});

describe("a restore", () => {
  test("is new events that open clients see, and can itself be taken back", async () => {
    const { admin, id, log, get, join } = await reworked();
    const client = await join();
    const before = await log();

    const { head } = await admin.restore(id, { at: 5 });

    expect(await get("canvas")).toMatchObject({ seq: head, ...SKETCH });
    expect((await log()).slice(0, before.length)).toEqual(before);
    await expect.poll(() => client.canvas.nodes.get("a").text).toBe("First");
    await admin.restore(id, { at: before.length });
    expect(await get("canvas")).toMatchObject(REWORK);
  });

  test("of some nodes leaves the others, and one that changes nothing appends nothing", async () => {
    const { admin, id, get } = await reworked();

    const { head } = await admin.restore(id, { at: 5, nodes: ["b"] });

    expect(await get("canvas")).toMatchObject({
      nodes: [REWORK.nodes[0], { id: "b" }, { id: "c" }],
      edges: SKETCH.edges,
    });
    expect(await admin.restore(id, { at: 5, nodes: ["b"] })).toEqual({ head, skipped: [] });
  });
});

test("a revert takes back one actor's work and keeps what others did meanwhile", async () => {
  const { admin, id, invite, propose, get } = await reworked();
  const { actor, token } = await invite();
  await propose([update("a", { title: "Theirs" }), move("c", 5, 5), create("d"), create("e")], { token });
  await propose([move("a", 7, 7), comment("remark", "a"), update("e", { text: "Built upon" })]);
  const { seq: until } = await propose([remove("c")], { token });
  await propose([create("later")], { token });

  await admin.revert(id, { actor, after: 8, until });

  const { nodes, comments } = await get("canvas");
  expect(nodes).toMatchObject([{ id: "a", title: "", x: 7 }, { id: "c", x: 0 }, { id: "e" }, { id: "later" }]);
  expect(comments).toHaveLength(1);
});

test.each([
  ["a viewer's restore", { role: "viewer" }, "restores", { at: 5 }, "forbidden", /viewer/],
  ["a viewer's revert", { role: "viewer" }, "reverts", { actor: "admin", after: 5 }, "forbidden", /viewer/],
  ["a restore beyond a grant", { grant: { nodes: ["a"] } }, "restores", { at: 5 }, "forbidden", /outside your grant/],
  ["a restore over unseen changes", {}, "restores", { at: 5, basedOn: 5 }, "conflict", /"a"/],
  ["a restore to the future", {}, "restores", { at: 99 }, "invalid", /no event 99/],
  ["a restore of an unknown node", {}, "restores", { at: 5, nodes: ["a", "typo"] }, "not_found", /"typo"/],
  ["a revert of an unknown actor", {}, "reverts", { actor: "typo", after: 0 }, "not_found", /"typo"/],
  ["a revert that ends before it begins", {}, "reverts", { actor: "admin", after: 8, until: 5 }, "invalid", /until/],
])("%s is refused whole", async (_name, terms, route, json, code, cause) => {
  const { http, id, invite, get } = await reworked();
  const { token } = await invite(terms);

  const { body } = await http("POST", `/projects/${id}/${route}`, { token, json });

  expect(body).toMatchObject({ code, detail: expect.stringMatching(cause) });
  expect(await get("canvas")).toMatchObject({ seq: 9, ...REWORK });
});

test("checkpoints and comment threads are replayed, and a restore leaves them", async () => {
  const { admin, id, propose, get } = await reworked();
  const checkpoint = (data) => ({ type: "checkpoint.created", data: { name: "Named", ...data } });
  await propose([checkpoint({ id: "then", seq: 5 }), checkpoint({ id: "now" }), comment("first", "a")]);
  await propose([
    comment("reply", "a", { thread: "first" }),
    { type: "comment.resolved", data: { id: "first", resolved: true } },
    { type: "checkpoint.deleted", data: { id: "now" } },
  ]);

  await admin.restore(id, { at: 5 });

  expect(await get("canvas?at=11")).toMatchObject({
    checkpoints: [{ seq: 5 }, { seq: 10 }],
    comments: [{ resolved: false }],
  });
  expect(await get("canvas")).toMatchObject({
    checkpoints: [{ id: "then" }],
    comments: [{ resolved: true }, { thread: "first" }],
  });
  expect(await propose([checkpoint({ id: "future", seq: 999 })])).toMatchObject({ code: "conflict" });
});
