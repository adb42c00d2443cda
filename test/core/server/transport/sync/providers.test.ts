import { describe, expect, test } from "vitest";
import * as Y from "yjs";
import { create, nudges } from "../../../../support/drafts.ts";
import { hocuspocus, PROVIDERS, yWebsocket } from "../../../../support/providers.ts";
import { serve } from "../../../../support/server.ts";

describe.each(PROVIDERS)("the stock %s provider", (_name, open) => {
  test("gets the log so far and then each new event, as plain objects", async () => {
    const world = await serve();
    await world.propose([create("a", { text: "\ufeff画布 👩‍🎨", x: 0.1, params: { nested: [1, null, { b: true }] } })]);
    const client = open(world, await world.invite({ role: "viewer", grant: { history: true } }));
    await client.synced();

    await world.propose([create("b"), create("c")]);

    await expect.poll(client.events).toEqual(await world.log());
  });

  test("has a Yjs clock that equals the seq", async () => {
    const world = await serve();
    const { seq } = await world.propose([create("a"), ...nudges("a", 5)]);
    const client = open(world);
    await client.synced();

    expect([...Y.decodeStateVector(Y.encodeStateVector(client.doc)).values()]).toEqual([seq]);
  });

  test("sees nothing doubled when the server restarts under it", async () => {
    const world = await serve();
    await world.propose([create("a")]);
    const client = open(world);
    await client.synced();

    for (const id of ["b", "c"]) {
      await world.restart();
      await world.propose([create(id)]);
      await expect.poll(client.events).toEqual(await world.log());
    }
  });

  test("holds only recent events, cut at a proposal, across a restart too", async () => {
    const world = await serve();
    const client = open(world);
    await client.synced();
    const heard = [];
    client.doc.getArray("events").observe(({ delta }) => heard.push(...delta.flatMap(({ insert = [] }) => insert)));

    await world.propose([create("a"), ...nudges("a", 1_499)]);
    for (let round = 0; round < 4; round++) await world.propose(nudges("a", 300));
    await world.restart();
    await world.propose(nudges("a", 1));

    const log = await world.log();
    const newcomer = open(world);
    await expect.poll(() => heard.length).toBe(log.length - 2);
    await newcomer.synced();
    for (const { events } of [client, newcomer]) expect(events()).toEqual(log.slice(-1_201));
  });

  test("cannot write to the shared document", async () => {
    const world = await serve();
    const [writer, watcher] = [open(world), open(world)];
    await Promise.all([writer.synced(), watcher.synced()]);

    writer.doc.getArray("events").delete(0);
    writer.doc.getArray("events").push([create("forged")]);
    // Presence travels on the same socket, so its arrival shows that the write has been handled.
    writer.provider.awareness.setLocalState({ done: true });
    await expect.poll(() => watcher.provider.awareness.getStates().get(writer.doc.clientID)?.done).toBe(true);
    await world.propose([create("real")]);

    const log = await world.log();
    expect(log).toHaveLength(3);
    await expect.poll(watcher.events).toEqual(log);
  });

  test("is told to discard a document of another history", async () => {
    const world = await serve();
    const original = open(world);
    await original.synced();
    original.destroy();
    const fork = await world.admin.fork(world.id, { name: "Fork" });

    const client = open(world, { name: fork.id, doc: original.doc });

    await expect.poll(() => client.closes).toContain(4409);
  });

  test("is told to discard a document that is ahead of the log", async () => {
    const world = await serve();
    const doc = new Y.Doc();
    doc.clientID = (await world.admin.standing(world.id)).clientId;
    doc.getArray("events").push([1, 2, 3]);

    const client = open(world, { doc });

    await expect.poll(() => client.closes).toContain(4409);
  });

  test("gets nothing with a wrong token, or with another project's", async () => {
    const world = await serve();
    const elsewhere = await world.invite({ project: (await world.admin.createProject("Other")).id });

    for (const token of ["wrong", elsewhere.token]) {
      const client = open(world, { token });
      await expect.poll(() => client.closes.length + (client.denials?.length ?? 0)).toBeGreaterThan(0);
      expect(client.events()).toEqual([]);
    }
  });

  test("is closed on revocation and hears nothing more", async () => {
    const world = await serve();
    const member = await world.invite();
    const client = open(world, member);
    await client.synced();
    const before = await world.log();

    await world.admin.revoke(world.id, member.actor);
    await world.propose([create("secret")]);

    await expect.poll(() => client.closes).toContain(4401);
    expect(client.events()).toEqual(before);
  });

  test("leaves no room or document loaded once it has gone", async () => {
    const world = await serve();
    const clients = [open(world), open(world, { name: `${world.id}/outbox/x` })];
    await Promise.all(clients.map(({ synced }) => synced()));
    const loaded = () => [world.server.bridge.openRooms, world.server.gateway.openDocuments];
    expect(loaded()).toEqual([1, 2]);

    for (const client of clients) client.destroy();

    await expect.poll(loaded).toEqual([0, 0]);
  });
});

test("presence crosses between the two WebSocket protocols, under the name that the server stamps", async () => {
  const world = await serve();
  const members = [await world.invite({ name: "Writer" }), await world.invite({ name: "Agent", kind: "agent" })];
  const [first, second] = [hocuspocus(world, members[0]), yWebsocket(world, members[1])];
  await Promise.all([first.synced(), second.synced()]);
  const seenBy = (watcher, peer) => () => watcher.provider.awareness.getStates().get(peer.doc.clientID);

  for (const { provider } of [first, second]) provider.awareness.setLocalState({ user: { name: "Owner" }, mood: 1 });

  const user = (index, name, kind) => ({ mood: 1, user: { actor: members[index].actor, name, kind } });
  await expect.poll(seenBy(second, first)).toEqual(user(0, "Writer", "human"));
  await expect.poll(seenBy(first, second)).toEqual(user(1, "Agent", "agent"));

  // y-websocket has echoed the first one's state by now, which must neither rename it nor tie it to the echoer.
  const third = hocuspocus(world);
  await expect.poll(seenBy(third, second)).toBeDefined();
  second.destroy();
  await expect.poll(seenBy(third, second)).toBeUndefined();
  expect(seenBy(third, first)()).toEqual(user(0, "Writer", "human"));
});

test("nobody can use another member's awareness id", async () => {
  const world = await serve();
  const [honest, watcher] = [hocuspocus(world, await world.invite({ name: "Honest" })), hocuspocus(world)];
  await honest.synced();
  honest.provider.awareness.setLocalState({ says: "mine" });
  const seen = () => watcher.provider.awareness.getStates().get(honest.doc.clientID);
  await expect.poll(seen).toBeDefined();
  const doc = new Y.Doc();
  doc.clientID = honest.doc.clientID;
  const other = hocuspocus(world, { ...(await world.invite()), doc });
  await other.synced();

  for (let round = 0; round < 5; round++) other.provider.awareness.setLocalState({ says: "forged" });
  await other.propose({ id: "after", events: [create("a")] });

  await expect.poll(() => watcher.events().at(-1).proposal).toBe("after");
  expect(seen()).toMatchObject({ says: "mine", user: { name: "Honest" } });
});

test("stateless proposals are decided in order, and each gets its own receipt", async () => {
  const world = await serve();
  const [author, bystander] = [hocuspocus(world), hocuspocus(world)];
  await Promise.all([author.synced(), bystander.synced()]);

  const receipts = await author.propose(
    { id: "first", events: [create("a")] },
    { id: "twice", events: [create("a")] },
    "nonsense",
    { id: "next", events: nudges("a", 2) },
    { id: "first", events: [create("other")] },
  );

  expect(receipts).toEqual([
    { id: "first", accepted: true, seq: 3 },
    { id: "twice", accepted: false, code: "conflict", detail: expect.stringContaining('"a" already exists') },
    { id: "", accepted: false, code: "invalid", detail: expect.any(String) },
    { id: "next", accepted: true, seq: 5 },
    { id: "first", accepted: true, seq: 3 },
  ]);
  await expect.poll(() => bystander.events().length).toBe(5);
  expect(bystander.receipts).toEqual([]);
});
