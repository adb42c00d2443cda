import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { beginStream } from "../../../../events/streams.ts";
import { query } from "../../../support/backend.ts";
import { create, nudges, remove } from "../../../support/drafts.ts";
import { fillProject } from "../../../support/history.ts";
import { faultsIn } from "../../../support/log.ts";
import { canvasOf } from "../../../support/runs.ts";
import { bytesOf, serve } from "../../../support/server.ts";

const isStored = async ({ server }, { hash }) => (await server.files.read(hash)) !== undefined;
const erase = ({ http, id }, { hash }) => http("DELETE", `/projects/${id}/assets/${hash}`);

const filesIn = ({ data }) =>
  readdirSync(data, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => join(parentPath, name));

/** The files of the data folder, or the tables of the database, that have these words in them. */
async function tracesOf(world, words) {
  const traces = filesIn(world).filter((path) => readFileSync(path).includes(words));
  const { databaseUrl } = world.settings;
  for (const { tablename } of databaseUrl
    ? await query(databaseUrl, "SELECT * FROM pg_tables WHERE schemaname = 'public'")
    : []) {
    const rows = await query(databaseUrl, `SELECT FROM ${tablename} t WHERE strpos(t::text, $1) > 0`, [words]);
    if (rows.length > 0) traces.push(tablename);
  }
  return traces;
}

test("an erased file is gone, with its thumbnails, while the log verifies and its history can be restored", async () => {
  const world = await serve();
  const { admin, http, id } = world;
  const { asset } = await fillProject(world);
  await http("GET", `/projects/${id}/assets/${asset.hash}?width=128`);
  const { seq: at } = await canvasOf(world);
  const client = await world.join();

  expect((await erase(world, asset)).status).toBe(204);

  await expect.poll(() => client.canvas.nodes.get("poster").outputs).toEqual([]);
  expect([await isStored(world, asset), filesIn(world).filter((path) => path.includes(asset.hash))]).toEqual([
    false,
    [],
  ]);
  expect((await http("GET", `/projects/${id}/assets/${asset.hash}`)).status).toBe(404);
  expect(await faultsIn(world.server.store, id)).toEqual([]);
  await world.propose([remove("poster")]);
  await admin.restore(id, { at });
  expect((await canvasOf(world)).nodes.get("poster").outputs).toEqual([]);
  const archive = await bytesOf(admin.request("GET", ["projects", id, "archive"]));
  expect((await http("POST", "/archives", { body: archive })).status).toBe(201);
});

test("a file stays for the other projects that hold it, but no later fork brings it back, and the administrator can erase it everywhere", async () => {
  const world = await serve();
  const { admin, http, id } = world;
  const { asset, bytes } = await fillProject(world);
  const { seq: at } = await canvasOf(world);
  const earlier = await admin.fork(id, { name: "Earlier" });

  await erase(world, asset);
  const later = await admin.fork(id, { name: "Later", at });

  expect(await bytesOf(admin.download(earlier.id, asset.hash))).toEqual(bytes);
  await expect(admin.download(later.id, asset.hash)).rejects.toMatchObject({ code: "not_found" });
  expect((await http("DELETE", `/assets/${asset.hash}`)).body).toEqual({ projects: [earlier.id] });
  expect(await isStored(world, asset)).toBe(false);
});

test("an import that is under way does not keep a file in the projects, and is reported", async () => {
  const world = await serve();
  const { admin, http, id } = world;
  const { asset } = await fillProject(world);
  const payloads = [{ type: "asset.added", data: asset }];
  await beginStream(world.server.store, { id: "arriving", kind: "import", actor: "admin", payloads });
  const fork = await admin.fork(id, { name: "Fork" });

  const { body } = await http("DELETE", `/assets/${asset.hash}`);

  for (const project of [id, fork.id]) expect((await canvasOf(world, project)).assets.size).toBe(0);
  expect(body).toMatchObject({ code: "conflict", detail: expect.stringContaining("being imported") });
});

test("an erased file can be uploaded again", async () => {
  const world = await serve();
  const { asset, bytes } = await fillProject(world);
  await erase(world, asset);

  await world.admin.upload(world.id, bytes);

  expect(await bytesOf(world.admin.download(world.id, asset.hash))).toEqual(bytes);
});

test("an erasure that storage cut short is finished at the next start", async () => {
  const world = await serve();
  const { asset } = await fillProject(world);
  world.server.store.holdersOf = () => Promise.reject(Object.assign(new Error("The disk failed."), { code: "EIO" }));

  expect([(await erase(world, asset)).status, await isStored(world, asset)]).toEqual([503, true]);
  await world.restart();

  expect([await isStored(world, asset), await world.server.store.filesToDelete()]).toEqual([false, []]);
});

test("a deleted project leaves none of its words, its files or its guests' names, and spares its neighbour", async () => {
  const world = await serve();
  const { admin, id } = world;
  const { id: neighbour } = await admin.createProject("Neighbour");
  const { asset } = await fillProject(world);
  await world.invite({ name: "Confidential guest" });
  await admin.upload(id, "Confidential file");
  for (let round = 0; round < 20; round++) {
    await world.propose([
      create(`n${round}`, { text: "Confidential words ".repeat(round * 20 + 1) }),
      ...nudges("brief", 60),
    ]);
    await world.propose([create(`n${round}`, { text: "Harmless" })], { project: neighbour });
  }
  expect(await tracesOf(world, "Confidential")).not.toEqual([]);

  await admin.deleteProject(id);

  expect([await tracesOf(world, "Confidential"), await isStored(world, asset)]).toEqual([[], false]);
  expect([(await canvasOf(world, neighbour)).nodes.size, await faultsIn(world.server.store, neighbour)]).toEqual([
    20,
    [],
  ]);
});
