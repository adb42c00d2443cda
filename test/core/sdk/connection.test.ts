import { cpSync, rmSync } from "node:fs";
import { expect, onTestFinished, test, vi } from "vitest";
import { fold } from "../../../projections/canvas/fold.ts";
import { ADMIN_IDENTITY } from "../../../server/core/accounts/tokens.ts";
import { stateOf } from "../../support/canvas.ts";
import { networkTo } from "../../support/client-network.ts";
import { create, move, nudges, update } from "../../support/drafts.ts";
import { scratchFolder, serve } from "../../support/server.ts";
import { faultyStorage } from "../../support/storage.ts";

const becomes = (client, status) => expect.poll(() => client.status).toBe(status);

async function expectInStep(world, client) {
  await expect.poll(() => client.pending).toBe(0);
  const log = await world.log();
  await expect.poll(() => stateOf(client.canvas)).toEqual(stateOf(fold(log)));
}

async function proxiedClient(world, options) {
  const network = await networkTo(world);
  const client = await world.join({ via: network.url, ...options });
  await becomes(client, "online");
  return { network, client };
}

test("connecting with a bad token throws the refusal", async () => {
  const world = await serve();

  await expect(world.join({ token: "wrong" })).rejects.toMatchObject({ name: "Refused", code: "unauthenticated" });
});

test("edits on both sides of a short disconnect all land, once", async () => {
  const world = await serve();
  await world.propose([create("a")]);
  const { network, client } = await proxiedClient(world);

  network.dropReplies();
  const unheard = client.propose([move("a", 1, 1)]);
  await expect.poll(async () => (await world.log()).at(-1).type).toBe("node.moved");
  const unsent = client.propose([create("b")]);
  network.cut();
  await becomes(client, "offline");
  const offline = client.propose([update("b", { title: "Offline" })]);
  await world.propose([create("theirs")]);
  expect([client.canvas.nodes.get("b").title, client.confirmed.nodes.has("b")]).toEqual(["Offline", false]);
  network.restore();

  expect(await Promise.all([unheard, unsent, offline])).toMatchObject(Array(3).fill({ accepted: true }));
  expect(await world.log()).toHaveLength(8);
  await expectInStep(world, client);
});

test("a client that has missed more than the window starts again from a snapshot, and keeps its edits", async () => {
  const world = await serve();
  await world.propose([create("a", { text: "middle" })]);
  const { network, client } = await proxiedClient(world);
  const [editor, reset] = [client.editText("a"), vi.fn()];
  client.on("reset", reset);

  network.cut();
  editor.text.insert(0, "start ");
  await world.propose([update("a", { text: "middle end" }), ...nudges("a", 1_500)]);
  await world.propose(nudges("a", 1_500));
  network.restore();

  await expectInStep(world, client);
  expect(reset).toHaveBeenCalledOnce();
  expect(editor.text.toString()).toBe("start middle end");
});

test("a client that is ahead of a backup notices, even when the log has grown past it again", async () => {
  const [world, backup] = [await serve(), scratchFolder()];
  const { network, client } = await proxiedClient(world);
  await world.stop();
  cpSync(world.data, backup, { recursive: true });
  await world.start();
  await client.propose([create("lost")]);

  network.cut();
  await world.stop();
  rmSync(world.data, { recursive: true });
  cpSync(backup, world.data, { recursive: true });
  await world.start();
  await world.propose([create("b"), create("c")]);
  network.restore();

  await expectInStep(world, client);
  expect([...client.canvas.nodes.keys()]).toEqual(["b", "c"]);
});

test.each([
  ["version", { v: 99 }],
  ["type", { type: "node.teleported" }],
])("an event of a newer %s does not stop the client", async (_name, newer) => {
  const world = await serve();
  const { client } = await proxiedClient(world);
  const reset = vi.fn();
  client.on("reset", reset);
  await world.server.bridge.withSession(ADMIN_IDENTITY, world.id, async ({ room }) => {
    room.prependOnceListener("committed", ([event]) => Object.assign(event, newer));
  });

  await world.propose([create("a")]);

  expect(await client.propose([move("a", 1, 1)])).toMatchObject({ accepted: true });
  await world.propose([create("b")]);
  await expectInStep(world, client);
  expect(reset).toHaveBeenCalledOnce();
});

test("edits made while a token expires offline wait until an owner extends it", async () => {
  const world = await serve();
  const { network, client } = await proxiedClient(world);
  const expiring = (expiresAt) =>
    world.admin.setMember(world.id, client.me.actor, { role: "editor", grant: { expiresAt } });

  network.cut();
  const receipt = client.propose([create("a")]);
  vi.useFakeTimers({ toFake: ["Date"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  await expiring(new Date(Date.now() + 60_000).toISOString());
  vi.setSystemTime(Date.now() + 60_000);
  network.restore();
  await becomes(client, "denied");
  expect([client.denial.detail, client.pending, client.canvas.nodes.has("a")]).toEqual([
    expect.stringContaining("expired"),
    1,
    true,
  ]);
  await expiring("2999-01-01T00:00:00Z");

  expect(await receipt).toMatchObject({ accepted: true });
  expect(client.denial).toBeUndefined();
});

test("a revoked member neither edits nor receives, and a new token carries their edits over", async () => {
  const world = await serve();
  const { client } = await proxiedClient(world);

  await world.admin.revoke(world.id, client.me.actor);
  const receipt = client.propose([create("mine")]);
  await world.propose([create("theirs")]);
  await becomes(client, "denied");
  expect([...client.confirmed.nodes.keys()]).toEqual([]);
  expect((await world.log()).at(-1).data.id).toBe("theirs");

  const again = await world.invite();
  client.reconnect(again.token);

  expect(await receipt).toMatchObject({ accepted: true });
  expect(client.me.actor).toBe(again.actor);
});

test("a change of role reaches `me`, online and across a disconnect, and binds the next proposal", async () => {
  const world = await serve();
  const { network, client } = await proxiedClient(world);
  const announced = [];
  client.on("change", () => announced.push(client.me.role));

  await world.admin.setMember(world.id, client.me.actor, { role: "viewer" });
  await expect.poll(() => announced).toContain("viewer");
  const receipt = client.propose([create("a")]);
  expect(client.canvas.nodes.has("a")).toBe(false);
  expect(await receipt).toMatchObject({ code: "forbidden" });

  network.cut();
  await world.admin.setMember(world.id, client.me.actor, { role: "owner", grant: { nodes: [] } });
  network.restore();
  await expect.poll(() => announced).toContain("owner");
  expect(client.me.grant).toEqual({ nodes: [] });
});

test("a change of role while connecting reaches `me`", async () => {
  const world = await serve();
  const { actor, token } = await world.invite();
  const earlier = await world.http("GET", `/projects/${world.id}/standing`, { token });
  await world.admin.setMember(world.id, actor, { role: "viewer" });
  const real = fetch;
  const slow = vi
    .spyOn(globalThis, "fetch")
    .mockImplementation(async (url, init) =>
      `${url}`.includes("standing") ? Response.json(earlier.body) : real(url, init),
    );

  const client = await world.join({ token }).finally(() => slow.mockRestore());

  expect(client.me.role).toBe("viewer");
});

test.each([
  ["before", false],
  ["after", true],
])("a commit that fails %s it is written holds up nothing that follows", async (_name, afterWriting) => {
  const storage = faultyStorage();
  const world = await serve(storage);
  const { client } = await proxiedClient(world);
  storage.failNext({ afterWriting });

  expect(await client.propose([create("a")])).toMatchObject({ accepted: true, seq: 4 });
  const next = client.propose([move("a", 1, 1)]);

  await expectInStep(world, client);
  expect(await next).toMatchObject({ accepted: true, seq: 5 });
});

test("past the rate limit, proposals wait and land in order", async () => {
  const world = await serve({ eventsPerSecond: 1_000 });
  const { client } = await proxiedClient(world);

  const receipts = await Promise.all(
    [[create("a"), ...nudges("a", 2_200)], [create("b")], [move("b", 1, 1)]].map((events) => client.propose(events)),
  );

  expect(receipts.map(({ seq }) => seq)).toEqual([2_204, 2_205, 2_206]);
});

test("presence comes back after a restart", async () => {
  const world = await serve();
  const [first, second] = [await world.join(), await world.join()];
  first.setPresence({ selection: ["a"] });
  first.setPresence({ cursor: { x: 1, y: 2 } });

  await world.stop();
  await becomes(second, "offline");
  expect(second.peers).toEqual([]);
  await world.start();

  await expect.poll(() => second.peers).toMatchObject([{ selection: ["a"], cursor: { x: 1, y: 2 } }]);
  expect(() => first.setPresence({ selection: Array(20_000).fill("node") })).toThrow(/at most/);
});

test("deleting a project denies its clients", async () => {
  const world = await serve();
  const { client } = await proxiedClient(world);

  await world.admin.deleteProject(world.id);

  await becomes(client, "denied");
});
