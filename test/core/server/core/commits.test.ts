import { expect, test } from "vitest";
import { RateLimit } from "../../../../server/core/bridge/rate-limit.ts";
import { create, link, move, nudges } from "../../../support/drafts.ts";
import { hocuspocus } from "../../../support/providers.ts";
import { serve } from "../../../support/server.ts";
import { faultyStorage } from "../../../support/storage.ts";

async function faultyWorld() {
  const storage = faultyStorage();
  const world = await serve(storage);
  const client = hocuspocus(world);
  await client.synced();
  return { storage, world, client };
}

const idsIn = async (world) => [...(await world.admin.replay(world.id)).canvas.nodes.keys()];

test("a proposal is refused whole", async () => {
  const world = await serve();

  const receipt = await world.propose([create("a"), create("b"), link("a", "nowhere")]);

  expect(receipt).toMatchObject({ accepted: false, code: "conflict", status: 409 });
  expect(await idsIn(world)).toEqual([]);
  expect(await world.propose([create("a")])).toMatchObject({ seq: 3 });
});

test("an accepted id returns its first receipt after a restart, and only to the same actor", async () => {
  const world = await serve();
  const { token } = await world.invite();
  const first = await world.propose([create("a"), create("b")], { id: "same" });
  await world.restart();

  expect(await world.propose([create("c")], { id: "same" })).toEqual(first);
  expect(await world.propose([create("d")], { id: "same", token })).toMatchObject({ seq: first.seq + 1 });
  expect(await idsIn(world)).toEqual(["a", "b", "d"]);
});

test("a proposal that arrives twice for one commit lands once, and both get its receipt", async () => {
  const { world, client } = await faultyWorld();
  const proposal = { id: "twice", events: [create("a")] };

  expect(await client.propose(proposal, proposal)).toEqual(Array(2).fill({ id: "twice", accepted: true, seq: 3 }));
  expect(await world.log()).toHaveLength(3);
});

test("a refused id stays free", async () => {
  const world = await serve();
  await world.propose([move("a", 1, 1)], { id: "again" });

  expect(await world.propose([create("a")], { id: "again" })).toMatchObject({ accepted: true });
});

test("nothing is shown, broadcast or answered before it is stored, and what waits shares the next commit", async () => {
  const { storage, world, client } = await faultyWorld();
  const held = storage.holdNext();
  const send = (...proposals) => client.provider.sendStateless(JSON.stringify({ type: "propose", proposals }));

  send({ id: "kept", events: [create("a")] }, { id: "refused", events: [create("a")] });
  await held;
  for (const id of ["b", "c", "d"]) send({ id, events: [create(id)] });

  expect(await idsIn(world)).toEqual([]);
  expect(await world.log()).toHaveLength(2);
  expect([client.events().length, client.receipts]).toEqual([2, []]);
  storage.release();
  await expect.poll(() => client.receipts.map(({ id }) => id)).toEqual(["kept", "refused", "b", "c", "d"]);
  expect(storage.commits).toEqual([1, 3]);
});

test("a failed commit is broadcast to no one, and the next one works", async () => {
  const { storage, world, client } = await faultyWorld();
  storage.failNext();

  expect(await world.propose([create("lost")])).toMatchObject({ status: 503, code: "unavailable" });
  expect(await world.propose([create("kept")])).toMatchObject({ accepted: true, seq: 3 });

  await expect.poll(client.events).toEqual(await world.log());
  expect(await idsIn(world)).toEqual(["kept"]);
});

test("a commit that was stored although it reported failure lands once", async () => {
  const { storage, world, client } = await faultyWorld();
  storage.failNext({ afterWriting: true });

  expect(await world.propose([create("a")], { id: "p" })).toMatchObject({ code: "unavailable" });
  expect(await world.propose([create("a")], { id: "p" })).toMatchObject({ accepted: true, seq: 3 });
  expect(await world.propose([create("b")])).toMatchObject({ seq: 4 });

  await expect.poll(client.events).toEqual(await world.log());
});

test("after `unavailable`, a connection's later proposals get the same code until that one is resent", async () => {
  const { storage, client } = await faultyWorld();
  const [first, second] = [
    { id: "first", events: [create("a")] },
    { id: "second", events: [move("a", 1, 1)] },
  ];
  storage.failNext();

  expect(await client.propose(first)).toMatchObject([{ code: "unavailable" }]);
  expect(await client.propose(second)).toMatchObject([{ code: "unavailable" }]);
  expect(await client.propose(first, second)).toMatchObject([{ seq: 3 }, { seq: 4 }]);
});

test("the rate limit is per actor, holds back what follows, and still answers a resend", async () => {
  const world = await serve({ eventsPerSecond: 1 });
  const [hasty, calm] = [await world.invite(), await world.invite()];
  const client = hocuspocus(world, hasty);
  await client.synced();
  const burst = { id: "burst", events: [create("a"), ...nudges("a", 500)] };

  const receipts = await client.propose(burst, { id: "b", events: [create("b")] }, { id: "c", events: [create("c")] });

  const waitForB = { code: "rate_limited", detail: expect.stringContaining('"b"') };
  expect(receipts).toMatchObject([{ accepted: true }, waitForB, waitForB]);
  const json = { id: "d", events: [create("d")] };
  const reply = await world.http("POST", `/projects/${world.id}/proposals`, { token: hasty.token, json });
  expect([reply.status, reply.headers.get("retry-after")]).toEqual([429, "1"]);
  expect(await world.propose(burst.events, { id: "burst", token: hasty.token })).toEqual(receipts[0]);
  expect(await world.propose([create("e")], { token: calm.token })).toMatchObject({ accepted: true });
});

test("the rate allows a burst of two seconds, and refills", () => {
  const rate = new RateLimit(10);
  const taken = (now) => Array.from({ length: 50 }, () => rate.take("actor", 1, now)).filter(Boolean).length;

  expect([taken(0), taken(500), taken(120_000)]).toEqual([20, 5, 20]);
});

test("someone who leaves during a slow commit loses nothing, and the next visitor sees it", async () => {
  const { storage, world, client } = await faultyWorld();
  const held = storage.holdNext();
  client.provider.sendStateless(JSON.stringify({ type: "propose", proposals: [{ id: "p", events: [create("a")] }] }));
  await held;
  client.destroy();
  await expect.poll(() => world.server.gateway.openDocuments).toBe(0);

  // Retiring the room is what the end of its lingering does. The visitor then finds it closing.
  const retired = world.server.bridge.close();
  const visitor = hocuspocus(world);
  await expect.poll(() => world.server.bridge.openRooms).toBe(2);
  storage.release();

  await Promise.all([retired, visitor.synced()]);
  expect(visitor.events().at(-1)).toMatchObject(create("a"));
  expect(await world.propose([move("a", 1, 1)])).toMatchObject({ accepted: true });
});

test("what an agent writes to a project that nobody has open reaches earlier and later visitors alike", async () => {
  const world = await serve();
  const { token } = await world.invite({ kind: "agent" });
  const earlier = hocuspocus(world);
  await earlier.synced();
  earlier.destroy();

  for (const id of ["a", "b"]) {
    await expect.poll(() => world.server.bridge.openRooms).toBe(0);
    await world.propose([create(id)], { token });
  }

  const log = await world.log();
  for (const visitor of [hocuspocus(world, { doc: earlier.doc }), hocuspocus(world)]) {
    await expect.poll(visitor.events).toEqual(log);
  }
  expect(await idsIn(world)).toEqual(["a", "b"]);
});

test("two edges that are each fine cannot merge into a cycle", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);

  const receipts = await Promise.all(
    [link("a", "b", "lineage"), link("b", "a", "lineage")].map((edge) => world.propose([edge])),
  );

  expect(receipts.map(({ code }) => code).sort()).toEqual(["conflict", undefined]);
});
