import { expect, test } from "vitest";
import { staleNodes } from "../../../../projections/canvas/stale.ts";
import { ADMIN_IDENTITY } from "../../../../server/core/accounts/tokens.ts";
import { choose, comment, create, link, lock, remove, update } from "../../../support/drafts.ts";
import { faultsIn } from "../../../support/log.ts";
import { markersIn, serveMarked } from "../../../support/markers.ts";
import { hocuspocus, yWebsocket } from "../../../support/providers.ts";
import { canvasOf } from "../../../support/runs.ts";
import { bytesOf, serve } from "../../../support/server.ts";

const firstSeq = async ({ http, id }, token) =>
  (await http("GET", `/projects/${id}/events`, { token })).body.events[0].seq;

test("a new viewer follows the project from their invitation on, with the SDK and the stock providers", async () => {
  const world = await serve();
  const { id } = world;
  await world.propose([create("a", { text: "First" })]);
  const viewer = await world.join({ role: "viewer" });
  const providers = [hocuspocus, yWebsocket].map((open) => open(world, { token: viewer.api.token }));
  await world.propose([update("a", { text: "Second" })]);

  await expect.poll(() => viewer.canvas.nodes.get("a").text).toBe("Second");
  expect(viewer.me.since).toBe(3);
  for (const { events } of providers) await expect.poll(events).toEqual((await world.log()).slice(3));
  expect((await viewer.api.replay(id, 3)).canvas.nodes.get("a").text).toBe("First");
  await expect(viewer.api.replay(id, 2)).rejects.toThrow("Your history begins at event 3");
  const seqs = [];
  for await (const { seq } of viewer.api.events(id, 0, 4)) seqs.push(seq);
  expect(seqs).toEqual([4]);
});

test("a node that is brought back comes with its comments and its file, which stays in reach afterwards", async () => {
  const world = await serve();
  const { admin, id } = world;
  const { hash } = await admin.upload(id, "A file");
  const { seq: at } = await world.propose([create("a", { outputs: [hash] }), comment("c", "a")]);
  await world.propose([remove("a")]);
  const viewer = await world.join({ role: "viewer" });
  await expect(viewer.api.download(id, hash)).rejects.toThrow("no such asset");

  await admin.restore(id, { at });

  await expect.poll(() => [viewer.canvas.comments.has("c"), viewer.canvas.assets.has(hash)]).toEqual([true, true]);
  await world.propose([remove("a")]);
  expect(`${await bytesOf(viewer.api.download(id, hash))}`).toBe("A file");
});

test("grant.history and a wider role open the past at once, and taking them away closes it", async () => {
  const world = await serve();
  await world.propose([{ type: "checkpoint.created", data: { id: "c", name: "Earlier" } }]);
  const member = await world.join({ role: "commenter" });
  for (const [terms, isOpen] of [
    [{ role: "viewer" }, false],
    [{ role: "viewer", grant: { history: true } }, true],
    [{ role: "viewer" }, false],
    [{ role: "editor" }, true],
    [{ role: "commenter" }, false],
  ]) {
    await world.admin.setMember(world.id, member.me.actor, terms);
    expect((await firstSeq(world, member.api.token)) === 1).toBe(isOpen);
    await expect.poll(() => member.canvas.checkpoints.has("c")).toBe(isOpen);
  }
  await expect(world.invite({ grant: { history: false } })).rejects.toThrow("always read the whole history");
});

test("a viewer from an earlier version keeps the whole history until an owner turns it off", async () => {
  const world = await serve();
  const { admin, id, server } = world;
  const { id: actor, token } = await admin.createAccount({ name: "Early" });
  const added = { type: "member.added", data: { actor, name: "Early", kind: "human", role: "viewer" } };
  await server.bridge.withSession(ADMIN_IDENTITY, id, (session) => session.commit(() => ({ events: [added] })));

  await admin.setMember(id, actor, { role: "commenter" });
  expect(await firstSeq(world, token)).toBe(1);
  await admin.setMember(id, actor, { role: "commenter", grant: { history: false } });
  expect(await firstSeq(world, token)).toBe(5);
});

test("a copy has the board as it is, and nothing else", async () => {
  const world = await serveMarked();
  const { admin, id } = world;
  await world.propose([create("in"), create("v2"), link("in", "note", "dependency"), link("note", "v2", "lineage")]);
  await world.propose([update("in", { text: "Changed" }), choose("v2"), lock("v2")]);

  const copy = await admin.copy(id, { name: "Copy" });

  const boardOf = (canvas) => ({
    nodes: [...canvas.nodes.values()].map(({ id, x, text, outputs, choice, lockedBy }) => [
      id,
      x,
      text,
      outputs,
      choice,
      lockedBy,
    ]),
    edges: [...canvas.edges.keys()],
    stale: [...staleNodes(canvas).keys()],
  });
  const board = boardOf(await canvasOf(world, copy.id));
  expect([board, board.stale]).toEqual([boardOf(await canvasOf(world)), ["note"]]);
  const archive = await bytesOf(admin.request("GET", ["projects", copy.id, "archive"]));
  expect(markersIn(archive)).toEqual(["shown", "shownfile"]);
  expect(await faultsIn(world.server.store, copy.id)).toEqual([]);
});
