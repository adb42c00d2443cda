import { expect, test } from "vitest";
import { seal } from "../../../events/chain.ts";
import { upcast, versionOf } from "../../../schema/versions.ts";
import { create } from "../../support/drafts.ts";
import { faultsIn } from "../../support/log.ts";
import { serve } from "../../support/server.ts";

const UPCASTS = {
  "node.moved": [({ left, top, ...rest }) => ({ ...rest, x: left, y: top }), (data) => ({ ...data, z: 0 })],
};

test.each([
  [1, { id: "a", left: 1, top: 2 }],
  [2, { id: "a", x: 1, y: 2 }],
  [3, { id: "a", x: 1, y: 2, z: 0 }],
])("an event of version %i is read in today's shape, and is itself unchanged", (v, data) => {
  const stored = Object.freeze({ seq: 9, type: "node.moved", v, data });

  expect(upcast(stored, UPCASTS)).toEqual({ seq: 9, type: "node.moved", v: 3, data: { id: "a", x: 1, y: 2, z: 0 } });
});

test("an upcast raises the version of its own type only", () => {
  expect([versionOf("node.moved", UPCASTS), versionOf("node.created", UPCASTS)]).toEqual([3, 1]);
});

test.each([
  ["version", { type: "node.moved", v: 99 }],
  ["type", { type: "node.teleported", v: 1 }],
  ["kind of membership", { type: "member.suspended", v: 1 }],
])("an event of a newer %s closes its project with the reason, and no other", async (_name, newer) => {
  const world = await serve();
  const account = await world.admin.createAccount({ name: "Director" });
  const other = await world.admin.createProject("Other");
  for (const { id } of [world, other]) await world.admin.setMember(id, account.id, { role: "editor" });
  await world.restart();
  const { store } = world.server;
  const { head, hash, updatedAt: at } = await store.stream(world.id);
  const event = { ...newer, seq: head + 1, data: {}, actor: "admin", at, proposal: "future", last: true };
  await store.append(world.id, head, { events: seal(hash, [event]).stored });

  const reason = `Event 4 (${newer.type}, version ${newer.v}) was written by a newer version of Pentimento.`;
  expect((await world.propose([create("a")])).detail).toContain(reason);
  expect(await faultsIn(store, world.id)).toEqual([expect.stringContaining(reason)]);
  expect((await store.stream(world.id)).head).toBe(4);
  expect(await world.propose([create("a")], { project: other.id })).toMatchObject({ accepted: true });
  expect(await world.admin.projects()).toHaveLength(2);
  const { projects } = (await world.http("GET", "/projects", { token: account.token })).body;
  // Nobody can tell who is still a member after a change of members that cannot be read.
  expect(projects.map(({ name }) => name)).toEqual(newer.type.startsWith("member.") ? ["Other"] : ["Other", "Test"]);
});
