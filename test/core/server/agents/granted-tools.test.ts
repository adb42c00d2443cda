import { expect, test } from "vitest";
import { Api } from "../../../../client/sdk/index.ts";
import { create, link, lock, move, remove, update } from "../../../support/drafts.ts";
import { outsideAgent } from "../../../support/mcp.ts";
import { call, say, serveWithModel } from "../../../support/model.ts";
import { yWebsocket } from "../../../support/providers.ts";
import { canvasOf, settled } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

const READING = { tools: ["read_canvas", "read_nodes"] };
const apiOf = ({ url }, { token }) => new Api({ url, token });
const codeOf = (promise) =>
  promise.then(
    (reply) => reply?.code ?? "accepted",
    ({ code }) => code,
  );

test.each(["agent", "human"])(
  "a member of kind %s with only reading tools changes and exports nothing",
  async (kind) => {
    const world = await serve();
    const { id, admin } = world;
    const { seq: at } = await world.propose([create("a", { text: "First" })]);
    const member = await world.invite({ kind, role: "owner" });
    const client = await world.join(member);
    const own = await client.propose([create("own")]);
    await world.propose([update("a", { text: "Second" })]);
    await admin.setMember(id, member.actor, { role: "owner", grant: READING });
    const api = apiOf(world, member);
    const before = (await admin.request("GET", ["projects", id, "canvas"]).then((reply) => reply.json())).nodes;
    const { seq: basedOn } = await canvasOf(world);
    const propose = (events, more) => world.propose(events, { token: member.token, basedOn, ...more });
    const { base } = (await world.http("GET", `/projects/${id}/nodes/a/text`)).body;

    const ways = {
      deletion: () => propose([remove("a")]),
      lock: () => propose([lock("a")]),
      typing: () => propose([{ type: "text.edited", data: { id: "a", base, update: "AAA=" } }]),
      undo: () => propose([], { undoes: [own.id] }),
      socket: () => client.propose([move("a", 5, 5)]),
      async outbox() {
        const { doc } = yWebsocket(world, { token: member.token, name: `${id}/outbox/tab` });
        doc.getArray("proposals").push([{ id: "p", events: [move("a", 5, 5)] }]);
        await expect.poll(() => doc.getMap("receipts").size).toBe(1);
        return doc.getMap("receipts").toJSON().p;
      },
      upload: () => api.upload(id, "bytes", "a.txt"),
      revert: () => api.revert(id, { actor: "admin", after: at, basedOn }),
      restore: () => api.restore(id, { at, basedOn }),
      memory: () => api.remember(id, { id: "m", kind: "decision", text: "No" }),
      export: () => api.export(id, { format: "json-canvas" }),
      archive: () => api.request("GET", ["projects", id, "archive"]),
      dataset: () => api.request("POST", ["datasets"], { json: {} }),
      practice: () => api.startRun(id, { request: "Practise", strategy: "practice" }),
      sharing: () => api.library.share(id, "outline-to-deck"),
      widening: () => api.setMember(id, member.actor, { role: "owner" }),
      project: () => api.request("DELETE", ["projects", id]),
    };
    for (const [way, attempt] of Object.entries(ways))
      expect([way, await codeOf(attempt())]).toEqual([way, "forbidden"]);

    const guest = await api.invite(id, { name: "Guest", kind: "agent", role: "editor" });
    expect(await world.propose([create("b")], { token: guest.token })).toMatchObject({ code: "forbidden" });
    const run = await settled(world, await api.runTool(id, "delete_nodes", { nodes: ["a"] }));
    expect(run.status).toBe("failed");
    expect((await world.http("GET", `/projects/${id}/canvas`)).body.nodes).toEqual(before);
  },
);

test("an agent with no reading tool reads by no route, stream or socket, and still writes", async () => {
  const world = await serve();
  const { id } = world;
  await world.propose([create("a", { text: "Confidential" })]);
  const agent = await world.invite({ kind: "agent", grant: { tools: ["create_nodes", "read_nodes"] } });
  const { token } = agent;
  const client = await world.join(agent);
  await world.admin.setMember(id, agent.actor, { role: "editor", grant: { tools: ["create_nodes"] } });
  await expect.poll(() => client.denial?.detail).toContain("read_canvas or read_nodes");
  await expect(world.join(agent)).rejects.toMatchObject({ code: "forbidden" });

  const paths = ["canvas", "events", "snapshot", "diff?from=0", "nodes/a/text", "miniature", "trajectory", "stream"];
  for (const path of paths)
    expect([path, (await world.http("GET", `/projects/${id}/${path}`, { token })).status]).toEqual([path, 403]);
  expect(await (await apiOf(world, agent).request("GET", ["trajectory"])).text()).toBe("");
  expect((await world.http("GET", `/projects/${id}/manifest`, { token })).status).toBe(200);
  expect(await world.propose([create("b")], { token })).toMatchObject({ accepted: true });
});

test("an account whose grant lacks export_file cannot fork its way to an export", async () => {
  const world = await serve();
  const { body } = await world.http("POST", "/accounts", { json: { name: "Bot", kind: "agent" } });
  await world.admin.setMember(world.id, body.id, { role: "editor", grant: READING });
  await expect(apiOf(world, body).fork(world.id, { name: "Mine" })).rejects.toThrow("export_file");
});

test("a proposal may do what a granted tool does, and a refusal names the tool that is missing", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);
  const { token } = await world.invite({ kind: "agent", grant: { tools: ["create_nodes", "update_node"] } });
  const propose = async (...events) => world.propose(events, { token, basedOn: (await canvasOf(world)).seq });

  expect(await propose(create("c"), link("a", "c"), update("a", { text: "New" }), move("b", 1, 1))).toMatchObject({
    accepted: true,
  });
  expect((await propose(link("a", "b"))).detail).toContain("connect_nodes");
  expect((await propose(remove("c"))).detail).toContain("delete_nodes");
});

test("a tool that waits for approval by name is not got round by a proposal", async () => {
  const world = await serve();
  const { seq: basedOn } = await world.propose([create("a")]);
  const { token } = await world.invite({ kind: "agent", grant: { approve: ["delete_nodes"] } });
  expect((await world.propose([remove("a")], { token, basedOn })).detail).toContain("approval");
  expect(await world.propose([create("b")], { token })).toMatchObject({ accepted: true });
});

test("an agent starts a model's run only with delegate, and a strategy only with use_strategy", async () => {
  const world = await serveWithModel();
  const start = async (kind, tools, more) =>
    codeOf(apiOf(world, await world.invite({ kind, grant: { tools } })).startRun(world.id, { request: "Go", ...more }));
  world.model.plays([say("Hi."), say("Hi.")]);
  expect([
    await start("agent", []),
    await start("agent", ["delegate"], { strategy: "outline-to-deck" }),
    await start("agent", ["delegate"]),
    await start("human", []),
  ]).toEqual(["forbidden", "forbidden", "accepted", "accepted"]);
});

test.each([
  [{ tools: ["read_canvass"] }, /grant\.tools.*read_canvass/],
  [{ nodes: ["nowhere"] }, /grant\.nodes.*nowhere/],
  [{ expiresAt: "2020-01-01T00:00:00Z" }, /grant\.expiresAt.*past/],
])("the grant %j is refused in an invitation, a change of terms and a run", async (grant, words) => {
  const world = await serveWithModel();
  const { actor } = await world.invite();
  await expect(world.invite({ grant })).rejects.toThrow(words);
  await expect(world.admin.setMember(world.id, actor, { role: "editor", grant })).rejects.toThrow(words);
  await expect(world.begin("Go", { grant })).rejects.toThrow(words);
});

test("a grant that names a node deleted since can be kept, by its member and by a fork of its run", async () => {
  const world = await serveWithModel();
  await world.propose([create("a")]);
  const grant = { nodes: ["a"] };
  const { actor } = await world.invite({ grant });
  const { run } = await world.perform([call("read_canvas"), say("Done."), say("Again.")], { grant });
  await world.propose([remove("a")]);

  expect((await world.admin.setMember(world.id, actor, { role: "commenter", grant })).grant).toMatchObject(grant);
  const fork = await world.admin.forkRun(world.id, run.id, { step: `${run.id}.2`, request: "Again", here: true });
  expect((await settled(world, fork)).status).toBe("succeeded");
});

test("over MCP, a person who may not start runs keeps their own newer edits", async () => {
  const world = await serve();
  const { token } = await world.invite({ grant: { events: ["node.created", "node.updated", "node.chosen"] } });
  const byHand = (...events) => world.propose(events, { token });
  await byHand(create("a", { text: "First" }), create("unread", { text: "Mine" }));
  const { use } = await outsideAgent(world, { token });
  const write = async (node, text) => (await use("update_node", { node, text })).error ?? "written";

  await use("read_nodes", { nodes: ["a"] });
  expect([await write("a", "The agent's"), await write("a", "Its second")]).toEqual(["written", "written"]);
  await byHand(update("a", { text: "Newer, by hand" }));
  expect([await write("a", "Stale"), await write("unread", "Blind")]).toEqual(["conflict", "conflict"]);
  expect((await canvasOf(world)).nodes.get("a").text).toBe("Newer, by hand");
  expect(await write("a", "Having seen it")).toBe("written");
});
