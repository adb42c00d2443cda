import { expect, test, vi } from "vitest";
import { Api } from "../../../../../client/sdk/index.ts";
import { cli, jsonLines } from "../../../../support/cli.ts";
import { choose, create, link, remove, update } from "../../../../support/drafts.ts";
import { host } from "../../../../support/host.ts";
import { outsideAgent } from "../../../../support/mcp.ts";
import { publishPage, secretOf } from "../../../../support/publishing.ts";
import { ADMIN_TOKEN, bytesOf, serve } from "../../../../support/server.ts";

async function visit({ url }) {
  const response = await fetch(url);
  expect(response.headers.get("content-type")).toContain("text/html");
  return `${response.status} ${await response.text()}`;
}

test("a link stays on its version until it is updated, also across a restart", async () => {
  const world = await serve();
  const { publications } = world.admin;
  const first = await publishPage(world);
  await world.propose([create("other")]);
  expect(await publications.list(world.id)).toMatchObject([{ status: "live", isOutdated: false, url: first.url }]);

  await world.propose([update(first.node, { text: "# Newer words" })]);
  await world.restart();
  expect(await publications.update(world.id, first.id, { title: "Renamed" })).toMatchObject({ isOutdated: true });
  expect(await visit(first)).toMatch(/^200.*Renamed.*Published words/s);

  const updated = await publications.update(world.id, first.id, { version: "latest" });
  expect(updated).toMatchObject({ url: first.url, isOutdated: false });
  expect(await visit(first)).toContain("Newer words");

  const second = create("second", { kind: "page", text: "# Chosen words" });
  await world.propose([second, link(first.node, "second", "lineage"), choose("second")]);
  await publications.update(world.id, first.id, { version: "latest" });
  expect(await visit(first)).toContain("Chosen words");
});

test("a bad, expired, withdrawn, revoked or deleted link gets a plain page that says so", async () => {
  const world = await serve();
  const { publications } = world.admin;
  const page = await publishPage(world, world.id, { expiresAt: new Date(Date.now() + 3_600_000).toISOString() });
  const says = (words) => expect.stringMatching(new RegExp(`^404(?!.*(Launch|<script)).*${words}`, "s"));
  for (const secret of ["0".repeat(40), "%00", page.id])
    expect(await visit({ url: `${world.url}/p/${secret}` })).toEqual(says("does not exist"));
  expect(await visit({ url: page.url.slice(0, -1) })).toMatch(/^200/);

  const later = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 3_600_000);
  expect(await visit(page)).toEqual(says("has expired"));
  later.mockRestore();

  const deletion = await world.propose([remove(page.node)]);
  expect(await visit(page)).toEqual(says("no longer available"));
  await world.admin.restore(world.id, { at: deletion.seq - 1 });
  expect(await visit(page)).toMatch(/^200/);

  for (const _again of [1, 2]) await publications.revoke(world.id, page.id);
  await world.admin.restore(world.id, { at: deletion.seq - 1 });
  expect(await visit(page)).toEqual(says("has been revoked"));
  expect((await fetch(`${page.url}style.css`)).status).toBe(404);
  await expect(publications.update(world.id, page.id, { expiresAt: null })).rejects.toMatchObject({ code: "conflict" });

  const other = await publishPage(world);
  await world.admin.deleteProject(world.id);
  expect(await visit(other)).toEqual(says("does not exist"));
  expect(await world.server.store.links()).toEqual([]);
});

test("the secret is in no event, archive, fork or viewer's list", async () => {
  const world = await serve();
  const page = await publishPage(world);
  const viewer = new Api({ url: world.url, token: (await world.invite({ role: "viewer" })).token });
  const archive = await bytesOf(world.admin.request("GET", ["projects", world.id, "archive"]));
  const copies = [
    await world.admin.fork(world.id, { name: "Fork" }),
    (await world.http("POST", "/archives", { body: archive })).body,
  ];

  const seen = JSON.stringify([await world.log(), await viewer.publications.list(world.id), `${archive}`]);

  expect(seen).toContain(page.id);
  expect(seen).not.toContain(secretOf(page));
  for (const { id } of copies) expect(await world.admin.publications.list(id)).toEqual([]);
});

test("what cannot be shown is refused with the reason, and nothing is published", async () => {
  const world = await serve();
  await world.propose([create("note"), create("deck", { kind: "deck" }), create("film", { kind: "video" })]);
  const refusals = [
    [{ node: "note" }, "is a text node"],
    [{ node: "deck" }, "has no slides"],
    [{ node: "film" }, "has no film"],
    [{ node: "gone" }, "no node"],
    [{ node: "deck", version: 1 }, "at event 1"],
    [{ node: "deck", version: 999 }, "no event 999"],
    [{ node: "deck", expiresAt: "2020-01-01T00:00:00Z" }, "has passed"],
  ];
  for (const [request, reason] of refusals)
    await expect(world.admin.publications.create(world.id, request)).rejects.toThrow(reason);
  expect(await world.admin.publications.list(world.id)).toEqual([]);
});

test("an agent publishes only once a person approves, and its link stays out of the record", async () => {
  const world = await serve();
  const persons = await publishPage(world);
  const agent = await outsideAgent(world, { grant: { approve: [] } });
  const own = new Api({ url: world.url, token: agent.token });
  const { node } = persons;
  await expect(own.publications.create(world.id, { node })).rejects.toThrow("a person's approval");
  await expect(own.publications.update(world.id, persons.id, { downloads: true })).rejects.toThrow("approval");

  const { run } = await agent.use("begin_task", { request: "Publish it" });
  async function decided(approved) {
    const calling = agent.use("publish", { node });
    await expect.poll(async () => (await world.admin.run(world.id, run)).approval?.tool).toBe("publish");
    const { step } = (await world.admin.run(world.id, run)).approval;
    await expect(own.approve(world.id, run, { step, approved })).rejects.toMatchObject({ code: "forbidden" });
    expect(await world.admin.publications.list(world.id)).toHaveLength(1);
    await world.admin.approve(world.id, run, { step, approved });
    return calling;
  }
  expect(await decided(false)).toMatchObject({ error: "denied" });
  const { result } = await decided(true);

  expect(await visit(result)).toContain("Published words");
  expect((await own.publications.list(world.id)).map(({ url }) => url)).toEqual([result.url, undefined]);
  const archive = await bytesOf(world.admin.request("GET", ["projects", world.id, "archive"]));
  expect(`${archive}`).not.toContain(secretOf(result));
});

test("under a host's path, a link needs no sign-in and names its files under that path", async () => {
  const { as, url } = await host();
  const writer = as("writer");
  const { id } = await writer.createProject("Hosted");
  const events = [create("slide", { kind: "slide", title: "Hosted", text: "Words" })];
  await writer.request("POST", ["projects", id, "proposals"], { json: { id: "p", events } });
  const publication = await writer.publications.create(id, { node: "slide" });

  expect(await visit(publication)).toContain(`src="${url}/p/static/viewer.js"`);
  const [font] = (await visit({ url: `${publication.url}slide-1.html` })).match(/http:[^ "]+\.woff2/);
  const { status, headers } = await fetch(font, { headers: { origin: "null" } });
  expect([status, headers.get("cross-origin-resource-policy")]).toEqual([200, "cross-origin"]);
});

test("the command publishes, updates, lists and revokes", async () => {
  const world = await serve();
  const run = async (command, ...args) =>
    (await cli([command, world.id, ...args], { PENTIMENTO_URL: world.url, PENTIMENTO_TOKEN: ADMIN_TOKEN })).stdout;
  await world.propose([create("page", { kind: "page", text: "# One" })]);
  const url = (await run("publish", "page", "--comments")).trim();
  await world.propose([update("page", { text: "# Two" })]);
  const [{ id, isOutdated }] = jsonLines(await run("publications", "--json"));

  const [updated] = jsonLines(await run("republish", id, "--json"));
  expect([isOutdated, updated]).toMatchObject([true, { url, isOutdated: false, comments: true, downloads: false }]);
  await run("unpublish", id);
  expect(await visit({ url })).toMatch(/^404/);
});
