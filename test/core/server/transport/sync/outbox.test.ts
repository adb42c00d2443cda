import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import { networkTo } from "../../../../support/client-network.ts";
import { create, move } from "../../../../support/drafts.ts";
import { PROVIDERS, yWebsocket } from "../../../../support/providers.ts";
import { serve } from "../../../../support/server.ts";
import { faultyStorage } from "../../../../support/storage.ts";

function outboxOf(world, options = {}, open = yWebsocket) {
  const client = open(world, { name: `${world.id}/outbox/tab`, ...options });
  const [proposals, receipts] = [client.doc.getArray("proposals"), client.doc.getMap("receipts")];
  return {
    ...client,
    proposals,
    receipts,
    async send(...items) {
      proposals.push(items);
      await expect.poll(() => proposals.length).toBe(0);
      return receipts.toJSON();
    },
  };
}

const nodesIn = async (world) => [...(await world.admin.replay(world.id)).canvas.nodes.values()];

describe.each(PROVIDERS)("an outbox over %s", (_name, open) => {
  test("swaps each proposal for its receipt, and a refusal spoils no other", async () => {
    const world = await serve();
    const outbox = outboxOf(world, await world.invite(), open);

    const receipts = await outbox.send(
      { id: "one", events: [create("a")] },
      { id: "two", events: [move("missing", 1, 1)] },
      { id: "three", events: [move("a", 1, 1)] },
    );

    expect(receipts).toEqual({
      one: { id: "one", accepted: true, seq: 4 },
      two: { id: "two", accepted: false, code: "conflict", detail: expect.stringContaining("missing") },
      three: { id: "three", accepted: true, seq: 5 },
    });
  });

  test("lands a proposal once when its receipt is lost in a restart", async () => {
    const world = await serve();
    await world.propose([create("a")]);
    const network = await networkTo(world);
    const outbox = outboxOf(world, { via: network.url }, open);
    await outbox.synced();

    network.dropReplies();
    outbox.proposals.push([{ id: "unheard", events: [move("a", 1, 1)] }]);
    await expect.poll(async () => (await world.log()).length).toBe(4);
    network.cut();
    await world.restart();
    network.restore();

    expect(await outbox.send({ id: "later", events: [move("a", 2, 2)] })).toMatchObject({
      unheard: { accepted: true, seq: 4 },
      later: { accepted: true, seq: 5 },
    });
  });
});

test("two members who pick the same outbox name see nothing of each other", async () => {
  const world = await serve();
  const [first, second] = [outboxOf(world, await world.invite()), outboxOf(world, await world.invite())];

  await first.send({ id: "mine", events: [create("a")] });

  expect(Object.keys(await second.send({ id: "theirs", events: [create("b")] }))).toEqual(["theirs"]);
});

test("an outbox is bound by its owner's grant, and closes on revocation", async () => {
  const world = await serve();
  const viewer = await world.invite({ role: "viewer" });
  const outbox = outboxOf(world, viewer);

  expect(await outbox.send({ id: "p", events: [create("a")] })).toMatchObject({ p: { code: "forbidden" } });
  await world.admin.revoke(world.id, viewer.actor);

  await expect.poll(() => outbox.closes).toContain(4401);
});

test("other languages' integers and shared types are read as JSON", async () => {
  const world = await serve();
  const shared = new Y.Map(Object.entries({ id: "map", events: Y.Array.from([create("b")]) }));

  await outboxOf(world).send({ id: "big", basedOn: 2n, events: [create("a", { x: 7n, params: { n: [1n] } })] }, shared);

  expect(await nodesIn(world)).toMatchObject([{ id: "a", x: 7, params: { n: [1] } }, { id: "b" }]);
});

test.each([
  ["NaN as a position", { x: Number.NaN }],
  ["NaN where null would clear a field", { readAt: Number.NaN }],
  ["NaN among the params", { params: { strength: Number.NaN } }],
  ["infinity among the params", { params: { strength: [Infinity] } }],
  ["bytes among the params", { params: { mask: new Uint8Array(2) } }],
  ["an integer that JSON cannot hold", { params: { seed: 2n ** 63n - 1n } }],
  ["a __proto__ key among the params", { params: JSON.parse('{"__proto__": {"a": 1}}') }],
])("%s is refused, not turned into something else", async (_name, fields) => {
  const world = await serve();

  const { p } = await outboxOf(world).send({ id: "p", events: [create("a", fields)] });

  expect(p).toMatchObject({ code: "invalid", detail: expect.stringContaining(Object.keys(fields)[0]) });
  expect(await nodesIn(world)).toEqual([]);
});

test("items that are no proposals are cleared away", async () => {
  const world = await serve();

  const receipts = await outboxOf(world).send(7, null, "text", new Uint8Array(1), { id: "p", events: [create("a")] });

  expect(receipts).toMatchObject({ "": { code: "invalid" }, p: { accepted: true } });
});

test("a proposal stays through a failed commit, and keeps its place in the order", async () => {
  const storage = faultyStorage();
  const world = await serve(storage);
  storage.failNext();

  await outboxOf(world).send({ id: "one", events: [create("a")] }, { id: "two", events: [move("a", 1, 1)] });

  expect(storage.commits).toEqual([2, 2]);
  expect(await nodesIn(world)).toMatchObject([{ id: "a", x: 1 }]);
});

test("the last 1,000 receipts are kept", async () => {
  const world = await serve();
  const ids = Array.from({ length: 1_100 }, (_, index) => `p${index}`);

  const receipts = await outboxOf(world).send(...ids.map((id) => ({ id, events: [create(id)] })));

  expect(Object.keys(receipts).sort()).toEqual(ids.slice(100).sort());
});
