import { execFile } from "node:child_process";
import { chmodSync, cpSync, rmSync, statfsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { freshServices, query } from "../support/backend.ts";
import { cluster } from "../support/cluster.ts";
import { underLoad } from "../support/load.ts";
import { freePorts } from "../support/ports.ts";
import { ADMIN_TOKEN, scratchFolder } from "../support/server.ts";
import { proxied } from "../support/tcp-proxy.ts";

const KILLS = Number(process.env.KILLS ?? 3);

const healthOf = async ({ url }) => (await fetch(`${url}/healthz`)).status;

async function expectWhole(world, load) {
  await load.check();
  expect(await world.verify()).toMatchObject({ code: 0 });
}

test.each([
  ["one server on SQLite", async () => cluster()],
  ["two servers on PostgreSQL", async () => cluster({ storage: await freshServices(), size: 2 })],
])(`${KILLS} times SIGKILL under load, of %s`, { timeout: 120_000 + KILLS * 20_000 }, async (_name, start) => {
  const world = await start();
  const load = await underLoad(world);

  for (let kill = 0; kill < KILLS; kill++) {
    const server = world.servers[kill % world.servers.length];
    await load.progress(50 + ((kill * 37) % 100));
    await server.kill();
    await server.start();
  }

  await load.progress();
  await expectWhole(world, load);
  console.log(`${load.sent.length} receipts agree with the log after ${KILLS} kills`);
});

test("PostgreSQL crashes while a commit is on its way to the disk", async () => {
  const [folder, [port]] = [scratchFolder(), await freePorts(1)];
  chmodSync(folder, 0o755);
  const postgres = (...args) =>
    promisify(execFile)("test/services/postgres.sh", [args[0], join(folder, "own"), ...args.slice(1)]);
  // Each commit waits before it flushes, so that the crash finds one in flight.
  const start = () => postgres("start", `${port}`, "-c commit_delay=20000 -c commit_siblings=0");
  await start();
  onTestFinished(() => postgres("stop", "immediate").then(() => undefined));
  const databaseUrl = `postgres://pentimento@127.0.0.1:${port}/postgres`;
  const world = await cluster({ storage: { databaseUrl }, size: 2, here: true });
  const load = await underLoad(world);

  for (let crash = 0; crash < 2; crash++) {
    await load.progress(50);
    const committing = "SELECT FROM pg_stat_activity WHERE state = 'active' AND query = 'COMMIT'";
    await expect.poll(() => query(databaseUrl, committing)).not.toEqual([]);
    await postgres("stop", "immediate");
    for (const server of world.servers) await expect.poll(() => healthOf(server)).toBe(503);
    await start();
    for (const server of world.servers) await expect.poll(() => healthOf(server)).toBe(200);
  }

  await load.progress(50);
  await expectWhole(world, load);
  expect(load.resent).toBeGreaterThan(0);
});

test("the database commits, and its reply is lost", async () => {
  const database = await proxied((await freshServices()).databaseUrl);
  const world = await cluster({ storage: { databaseUrl: database.address }, size: 2, here: true });
  const load = await underLoad(world);

  for (let loss = 0; loss < 10; loss++) {
    await load.progress(20);
    await database.loseReplyTo((bytes) => bytes.includes("COMMIT\0"));
  }

  await load.progress();
  await expectWhole(world, load);
  expect(
    world.servers
      .map(({ output }) => output.stderr)
      .join("")
      .match(/A commit failed/g).length,
  ).toBeGreaterThanOrEqual(10);
});

test("the database stalls for longer than a lease: nothing is acknowledged until it moves again", async () => {
  const { databaseUrl } = await freshServices();
  const database = await proxied(databaseUrl);
  const world = await cluster({ storage: { databaseUrl: database.address }, size: 2, here: true });
  const load = await underLoad(world);
  await load.progress();

  database.stall();
  for (const server of world.servers) await expect.poll(() => healthOf(server), { interval: 100 }).toBe(503);
  const [{ head }] = await query(databaseUrl, "SELECT head::int FROM streams WHERE id = $1", [world.id]);
  expect(load.sent.filter(({ receipt }) => receipt.seq > head)).toEqual([]);
  database.resume();

  await load.progress();
  await expectWhole(world, load);
});

test("a session that holds a project's row stalls its commits, and no other project's", async () => {
  const storage = await freshServices();
  const world = await cluster({ storage, here: true });
  const load = await underLoad(world);
  const session = new pg.Client(storage.databaseUrl);
  await session.connect();
  onTestFinished(() => session.end());

  await session.query(`BEGIN; SELECT FROM streams WHERE id = '${world.id}' FOR UPDATE`);
  const neighbour = await underLoad({ ...world, ...(await world.newProject()) });
  await neighbour.progress();
  await neighbour.check();
  await session.query("ROLLBACK");

  await load.progress();
  await load.check();
});

test("the bucket stalls: edits go on, and the upload lands when it moves again", async () => {
  const { databaseUrl, s3 } = await freshServices();
  const bucket = await proxied(s3.url);
  const world = await cluster({ storage: { databaseUrl, s3: { ...s3, url: bucket.address } }, here: true });
  const load = await underLoad(world);

  bucket.stall();
  const uploading = world.admin.upload(world.id, new Blob(["The words of a file"]));
  await expect.poll(() => query(databaseUrl, "SELECT FROM doomed_files")).toHaveLength(1);
  await load.progress(200);
  expect((await world.admin.replay(world.id)).canvas.assets.size).toBe(0);
  bucket.resume();

  expect(await uploading).toMatchObject({ size: 19 });
  await expectWhole(world, load);
});

test("the disk fills: edits wait, reading goes on, and all lands once there is room", async () => {
  // The server gets a small file system of its own, which only it and /proc can see.
  const mount = 'mount -t tmpfs -o size=64m tmpfs "$0" && exec "$@"';
  const world = await cluster({
    through: (data) => ["unshare", "--map-root-user", "--mount", "sh", "-c", mount, data],
  });
  const [server] = world.servers;
  const disk = `/proc/${server.pid}/root${server.data}`;
  const load = await underLoad(world);

  const { bavail, bsize } = statfsSync(disk);
  expect(() => writeFileSync(join(disk, "ballast"), Buffer.alloc(bavail * bsize + 2 ** 23))).toThrow("ENOSPC");
  await expect.poll(() => load.resent).toBeGreaterThan(10);
  expect(server.output.stderr).toContain("SQLITE_FULL");
  expect((await world.admin.replay(world.id)).canvas.members.size).toBe(7);
  const upload = { method: "POST", headers: { authorization: `Bearer ${ADMIN_TOKEN}` }, body: "x".repeat(50_000) };
  expect(await (await fetch(`${world.url}/api/v1/projects/${world.id}/assets`, upload)).json()).toMatchObject({
    code: "unavailable",
  });
  rmSync(join(disk, "ballast"));

  await load.progress();
  await load.check();
  const copy = scratchFolder();
  cpSync(disk, copy, { recursive: true });
  expect(await world.verify(copy)).toMatchObject({ code: 0 });
});

test("servers are stopped and started in turn under load", async () => {
  const world = await cluster({ storage: await freshServices(), size: 2 });
  const load = await underLoad(world);

  for (const server of world.servers) {
    await load.progress();
    expect(await server.kill("SIGTERM")).toMatchObject({ code: 0, stderr: expect.not.stringMatching(/"level":[56]0/) });
    await load.progress();
    await server.start();
  }

  await expectWhole(world, load);
});
