import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { packTar, unpackTar } from "modern-tar";
import { expect, test } from "vitest";
import { Api } from "../../../../client/sdk/index.ts";
import { GENESIS, linkHash } from "../../../../events/chain.ts";
import { create, link, nudges } from "../../../support/drafts.ts";
import { fillProject } from "../../../support/history.ts";
import { faultsIn } from "../../../support/log.ts";
import { press } from "../../../support/runs.ts";
import { bytesOf, serve } from "../../../support/server.ts";

const archiveOf = ({ admin, id }) => bytesOf(admin.request("GET", ["projects", id, "archive"]));
const importInto = (world, body) => world.http("POST", "/archives", { body });

/** Everything that a refused import might have left. */
const holdingsOf = async ({ server: { store, files } }, hash) => ({
  streams: (await store.streams()).map(({ id }) => id),
  hasFile: (await files.read(hash)) !== undefined,
});

async function repack(archive, change) {
  const entries = (await unpackTar(archive)).map(({ header: { name }, data }) => ({
    name,
    content: name.endsWith(".json") ? JSON.parse(Buffer.from(data)) : Buffer.from(data),
  }));
  const [archiveHeader, page, file] = entries;
  change({ entries, archiveHeader: archiveHeader.content, page: page.content, file });
  return packTar(
    entries.map(({ name, content }) => {
      const body = Buffer.isBuffer(content) ? content : Buffer.from(JSON.stringify(content));
      return { header: { name, size: body.length }, body };
    }),
  );
}

/** Adds an event that no bridge would have accepted, under a chain that is in order. */
const forged =
  ({ type, data }, envelope) =>
  ({ archiveHeader, page: { events } }) => {
    events.push({
      ...events.at(-1),
      seq: ++archiveHeader.head,
      type,
      data: JSON.stringify(data),
      proposal: "new",
      ...envelope,
    });
    for (const [index, event] of events.entries()) event.hash = linkHash(events[index - 1]?.hash ?? GENESIS, event);
    archiveHeader.hash = events.at(-1).hash;
  };

test("an archive brings a project's whole history and its files to another server, and none of its members", async () => {
  const [here, there] = [await serve(), await serve()];
  const { bytes, asset, editor } = await fillProject(here);
  await here.propose(nudges("brief", 4_000));
  const log = await here.log();

  const { status, body: project } = await importInto(there, await archiveOf(here));

  expect([status, project.name]).toEqual([201, "Test"]);
  expect((await there.log(project.id)).slice(0, log.length)).toEqual(log);
  expect(await bytesOf(there.admin.download(project.id, asset.hash))).toEqual(bytes);
  expect(await faultsIn(there.server.store, project.id)).toEqual([]);
  expect((await there.admin.members(project.id)).map(({ actor }) => actor)).not.toContain(editor.actor);
  expect(await there.propose([create("more")], { project: project.id })).toMatchObject({ accepted: true });
  expect(await there.server.store.streams("import")).toEqual([]);
});

test("an archive that is damaged or forged is refused with its fault, and leaves nothing", async () => {
  const [here, there] = [await serve(), await serve()];
  const { asset } = await fillProject(here);
  const archive = await archiveOf(here);
  const before = await holdingsOf(there, asset.hash);
  const garbled = { type: "node.updated", data: { id: "brief", text: "x", update: "/////w==" } };

  for (const [body, fault] of [
    [Buffer.alloc(0), /not a whole tar file/],
    [gzipSync(archive), /If it is compressed, unpack it first/],
    [archive.subarray(0, archive.length - 2_000), /not a whole tar file/],
    [await repack(archive, ({ archiveHeader }) => archiveHeader.format++), /newer version/],
    [await repack(archive, ({ page }) => page.events.pop()), /not where its header says/],
    [await repack(archive, ({ page }) => page.events.splice(3, 1)), /event 5: it follows event 3/],
    [await repack(archive, ({ page }) => (page.events[1].actor = "someone")), /event 2: it does not match its hash/],
    [await repack(archive, ({ page }) => page.blobs.pop()), /its blob is missing/],
    [await repack(archive, ({ page }) => (page.blobs[0].body += " ")), /blob \w+ does not match its hash/],
    [await repack(archive, ({ file }) => file.content.reverse()), /files\/\w+ does not match its hash/],
    [await repack(archive, ({ entries, file }) => entries.push({ ...file, name: "../up" })), /no place for "\.\.\/up"/],
    [await repack(archive, forged(link("brief", "nowhere"))), /"nowhere" does not exist/],
    [await repack(archive, forged(create("far", { x: 1e99 }))), /data\.x/],
    [await repack(archive, forged(garbled)), /event \d+/],
    [await repack(archive, forged({ type: "project.deleted", data: {} })), /cannot have this project\.deleted/],
    [await repack(archive, forged(create("later"), { v: 99 })), /newer version/],
    [
      await repack(archive, (parts) => forged(create("b"), { proposal: parts.page.events.at(-1).proposal })(parts)),
      /twice/,
    ],
  ]) {
    expect((await importInto(there, body)).body).toMatchObject({
      code: "invalid",
      detail: expect.stringMatching(fault),
    });
    expect(await holdingsOf(there, asset.hash)).toEqual(before);
  }
});

test("naming a file's hash in an archive does not open another project's file", async () => {
  const world = await serve();
  const { asset, bytes } = await fillProject(world);
  const withoutFile = await repack(await archiveOf(world), ({ entries }) => entries.pop());

  expect((await importInto(world, withoutFile)).body.detail).toContain(`files/${asset.hash} is missing`);
  expect(await bytesOf(world.admin.download(world.id, asset.hash))).toEqual(bytes);
});

test("whichever byte of an archive is changed, it is refused or brings the same history", async () => {
  const world = await serve();
  await fillProject(world);
  const [archive, log] = [await archiveOf(world), await world.log()];
  const statuses = new Set();

  const place = fc.oneof(fc.nat(6_000), fc.nat(archive.length - 1));
  const property = fc.asyncProperty(place, fc.integer({ min: 1, max: 255 }), async (at, flip) => {
    const { status, body } = await importInto(world, archive.with(at, archive[at] ^ flip));
    statuses.add(status);
    if (status === 201) expect((await world.log(body.id)).slice(0, log.length)).toEqual(log);
  });
  await fc.assert(property, { seed: 9, numRuns: 40 });

  expect([...statuses].sort()).toEqual([201, 400]);
});

test("the owner of a fork does not get its origin's private content by archiving it", async () => {
  const world = await serve();
  await fillProject(world);
  const { id: actor, token } = await world.admin.createAccount({ name: "Guest" });
  await world.admin.setMember(world.id, actor, { role: "editor" });
  const guest = new Api({ url: world.url, token });
  const fork = await guest.fork(world.id, { name: "Fork" });
  await press({ admin: guest, id: fork.id }, "read_canvas", {});

  const archive = await archiveOf({ admin: guest, id: fork.id });

  expect([archive, await archiveOf(world)].map((bytes) => bytes.includes("Private words"))).toEqual([false, true]);
  const { body: project } = await importInto(world, archive);
  expect(await faultsIn(world.server.store, project.id)).toEqual([]);
});
