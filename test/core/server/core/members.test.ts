import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Api } from "../../../../client/sdk/index.ts";
import { comment, create, move, remove, update } from "../../../support/drafts.ts";
import { hocuspocus } from "../../../support/providers.ts";
import { serve } from "../../../support/server.ts";
import { faultyStorage } from "../../../support/storage.ts";

const apiOf = ({ url }, { token }) => new Api({ url, token });
const person = (role, grant) => ({ name: "Member", kind: "human", role, grant });

test.each([
  ["viewer", [403, 403, 403]],
  ["commenter", [200, 403, 403]],
  ["editor", [200, 200, 403]],
  ["owner", [200, 200, 201]],
])("what a %s may do: comment, edit, invite", async (role, statuses) => {
  const world = await serve();
  await world.propose([create("a")]);
  const { token } = await world.invite({ role });
  const post = async (path, json) =>
    (await world.http("POST", `/projects/${world.id}/${path}`, { token, json })).status;

  expect([
    await post("proposals", { id: "1", events: [comment("c", "a")] }),
    await post("proposals", { id: "2", events: [move("a", 1, 1)] }),
    await post("members", person("viewer")),
  ]).toEqual(statuses);
});

test("the manifest lists the vocabulary, and the caller's own grant", async () => {
  const world = await serve();
  await world.propose([create("a")]);
  const grant = { events: ["node.moved"], nodes: ["a"] };
  const { token } = await world.invite({ grant });

  const { body } = await world.http("GET", `/projects/${world.id}/manifest`, { token });

  expect(body.grant).toMatchObject(grant);
  expect(body.manifest.kinds).toEqual(
    expect.arrayContaining(["text", "image", "video", "audio", "page", "slide", "deck", "file", "link", "group"]),
  );
  expect(body.manifest.events).toContainEqual({ type: "text.edited", v: 1, proposable: true });
});

test("a grant that names events outside its role is refused, and leaves no account behind", async () => {
  const world = await serve();
  const { actor } = await world.invite();
  const grant = { events: ["comment.added", "node.moved"] };
  const refusal = { code: "invalid", detail: expect.stringMatching(/commenter.*node\.moved/) };

  await expect(world.invite({ role: "commenter", grant })).rejects.toMatchObject(refusal);
  await expect(world.admin.setMember(world.id, actor, { role: "commenter", grant })).rejects.toMatchObject(refusal);

  expect((await world.http("GET", "/accounts")).body.accounts).toHaveLength(1);
  expect((await world.admin.members(world.id)).at(-1)).toMatchObject({ actor, role: "editor" });
});

test("a narrowed owner can hand on only what they have, to others and to themselves", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);
  const own = { events: ["member.added", "node.moved"], nodes: ["a"], expiresAt: "2999-01-01T00:00:00Z" };
  const owner = await world.invite({ role: "owner", grant: own });
  const asked = { events: ["node.moved", "node.deleted"], nodes: ["a", "b"], expiresAt: "3000-01-01T00:00:00Z" };

  for (const grant of [asked, undefined]) {
    const invited = await apiOf(world, owner).invite(world.id, person("editor", grant));
    expect(invited.grant).toMatchObject({ ...own, events: ["node.moved"] });
  }
  const widening = apiOf(world, owner).setMember(world.id, owner.actor, { role: "owner" });
  await expect(widening).rejects.toMatchObject({ code: "forbidden" });
});

test("the administrator cannot be demoted or revoked, and is told so", async () => {
  const world = await serve();
  const owner = apiOf(world, await world.invite({ role: "owner" }));
  const refusal = { code: "forbidden", detail: expect.stringContaining("administrator") };

  await expect(owner.setMember(world.id, "admin", { role: "viewer" })).rejects.toMatchObject(refusal);
  await expect(owner.revoke(world.id, "admin")).rejects.toMatchObject(refusal);
});

test("a revocation stops a proposal that is already waiting behind it", async () => {
  const storage = faultyStorage();
  const world = await serve(storage);
  const member = await world.invite();
  const [client, watcher] = [hocuspocus(world, member), hocuspocus(world)];
  await client.synced();
  const held = storage.holdNext();
  const revoked = world.admin.revoke(world.id, member.actor);
  await held;

  client.provider.sendStateless(JSON.stringify({ type: "propose", proposals: [{ id: "p", events: [create("a")] }] }));
  // Presence follows on the same socket, so its arrival shows that the proposal is in the queue.
  client.provider.awareness.setLocalState({ sent: true });
  await expect.poll(() => watcher.provider.awareness.getStates().get(client.doc.clientID)?.sent).toBe(true);
  storage.release();
  await revoked;

  expect(await world.propose([create("a")])).toMatchObject({ accepted: true });
  expect(await world.propose([create("b")], { token: member.token })).toMatchObject({ status: 401 });
});

test("a revoked token stays dead when its account is added again", async () => {
  const world = await serve();
  const { actor, token } = await world.invite();

  expect((await world.http("DELETE", `/projects/${world.id}/members/${actor}`)).status).toBe(204);
  await world.admin.setMember(world.id, actor, { role: "editor" });

  expect((await world.http("GET", `/projects/${world.id}/canvas`, { token })).status).toBe(401);
});

test("an open socket is closed at the moment of expiry", async () => {
  const world = await serve();
  vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"], shouldAdvanceTime: true });
  onTestFinished(() => vi.useRealTimers());
  const member = await world.invite({ grant: { expiresAt: new Date(Date.now() + 3_600_000).toISOString() } });
  const client = hocuspocus(world, member);
  await client.synced();

  vi.advanceTimersByTime(3_600_000);

  await expect.poll(() => client.closes).toContain(4401);
  expect(await world.propose([create("a")], { token: member.token })).toMatchObject({
    status: 401,
    detail: expect.stringContaining("expired"),
  });
});

test("an account owns what it creates, and closing it puts it out everywhere", async () => {
  const world = await serve();
  const account = await world.admin.createAccount({ name: "Director" });
  const own = await apiOf(world, account).createProject("Own");
  expect(await apiOf(world, account).projects()).toMatchObject([{ id: own.id, role: "owner" }]);
  expect((await world.http("GET", `/projects/${world.id}`, { token: account.token })).status).toBe(403);
  expect((await world.http("GET", "/accounts", { token: account.token })).status).toBe(403);
  const client = hocuspocus(world, { token: account.token, name: own.id });
  await client.synced();

  await world.http("DELETE", `/accounts/${account.id}`);

  await expect.poll(() => client.closes).toContain(4401);
  await expect(apiOf(world, account).me()).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a member's token cannot create, import or fork", async () => {
  const world = await serve();
  const api = apiOf(world, await world.invite({ role: "owner" }));

  const attempts = [api.createProject("New"), api.importProject("{}", "New"), api.fork(world.id, { name: "New" })];

  expect((await Promise.allSettled(attempts)).map(({ reason }) => reason?.code)).toEqual(Array(3).fill("forbidden"));
});

test("no token is in the data folder", async () => {
  const world = await serve();
  const { actor, token } = await world.invite();
  await world.stop();

  const files = readdirSync(world.data, { withFileTypes: true }).filter((entry) => entry.isFile());
  const stored = Buffer.concat(files.map(({ name }) => readFileSync(join(world.data, name))));

  expect([stored.includes(actor), stored.includes(token)]).toEqual([true, false]);
});

test("an agent's forbidden or conflicting proposal appends a step without the content; other refusals append nothing", async () => {
  const world = await serve();
  await world.propose([create("a")]);
  const agent = await world.invite({ kind: "agent", grant: { events: ["node.updated"] } });
  const viewer = await world.invite({ role: "viewer" });
  const { length: head } = await world.log();
  const as = ({ token }, basedOn) => ({ token, basedOn, id: "hidden id", intent: "hidden intent" });

  const receipts = [
    await world.propose([create("hidden node")], as(agent)),
    await world.propose([update("a", { title: "hidden title" })], as(agent, 2)),
    await world.propose([update("a", { title: "Unseen" })], as(agent)),
    await world.propose([remove("a")], as(viewer)),
  ];

  expect(receipts.map(({ code }) => code)).toEqual(["forbidden", "conflict", "invalid", "forbidden"]);
  const appended = (await world.log()).slice(head);
  expect(appended).toMatchObject([
    { type: "step.refused", actor: agent.actor, data: { code: "forbidden" } },
    { type: "step.refused", actor: agent.actor, data: { code: "conflict" } },
  ]);
  expect(JSON.stringify(appended)).not.toContain("hidden");
});
