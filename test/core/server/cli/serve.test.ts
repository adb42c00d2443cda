import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Api, connect } from "../../../../client/sdk/index.ts";
import { cli, serveProcess } from "../../../support/cli.ts";
import { create } from "../../../support/drafts.ts";
import { scratchFolder, serve } from "../../../support/server.ts";
import { withDatabase } from "../../../support/storage.ts";

const whoIs = (url, token) => new Api({ url, token }).me();

test("the first start prints a sign-in link that outlasts a restart, until `sign-in` replaces it", async () => {
  const data = join(scratchFolder(), "made", "on demand");
  const first = await serveProcess(data);
  expect(await whoIs(first.url, first.token)).toMatchObject({ actor: "admin" });
  expect(await first.kill("SIGTERM")).toMatchObject({ code: 0 });

  const { url, token } = await serveProcess(data);
  expect(token).toBeUndefined();
  expect(await whoIs(url, first.token)).toMatchObject({ actor: "admin" });

  const [address, fresh] = (await cli(["sign-in", "--data", data, "--url", url])).stdout.trim().split("/#token=");
  expect(await whoIs(address, fresh)).toMatchObject({ actor: "admin" });
  await expect(whoIs(url, first.token)).rejects.toMatchObject({ code: "unauthenticated" });
});

test("a configured administrator's token works, and is never printed", async () => {
  const server = await serveProcess(scratchFolder(), { env: { PENTIMENTO_ADMIN_TOKEN: "chosen-secret" } });
  expect(await whoIs(server.url, "chosen-secret")).toMatchObject({ actor: "admin" });
  expect(JSON.stringify(await server.kill("SIGINT"))).not.toMatch(/chosen-secret|#token=/);
});

test("after SIGKILL amid writes, nothing acknowledged is missing, and an open client lands the rest once", async () => {
  const data = scratchFolder();
  const env = { PENTIMENTO_EVENTS_PER_SECOND: "0" };
  const { url, port, token, kill, ended } = await serveProcess(data, { env });
  const api = new Api({ url, token });
  const { id } = await api.createProject("Survivor");
  const client = await connect({ url, token, project: id });
  onTestFinished(() => client.close());
  const acknowledged = new Map();
  const write = async (writer) => {
    for (let step = 0; step < 40; step++) {
      const node = `${writer}/${step}`;
      acknowledged.set(node, (await client.propose([create(node)])).seq);
      if (acknowledged.size === 300) void kill();
    }
  };
  const writing = Promise.all(Array.from({ length: 20 }, (_, writer) => write(writer)));

  await ended;
  await expect.poll(() => client.status).toBe("offline");
  const logged = withDatabase(data, (db) =>
    db.prepare("SELECT data ->> 'id', seq FROM events WHERE type = 'node.created'").raw().all(),
  );
  expect(Object.fromEntries(logged)).toMatchObject(Object.fromEntries(acknowledged));
  expect(client.pending).toBeGreaterThan(0);

  await serveProcess(data, { port, env });
  await writing;

  const { canvas } = await api.replay(id);
  expect(new Map([...canvas.nodes.values()].map((node) => [node.id, node.provenance.seq]))).toEqual(acknowledged);
  expect([canvas.seq, client.confirmed.seq, client.canvas.nodes.size]).toEqual([802, 802, 800]);
  expect(await cli(["verify", "--data", data])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^Sound: 2 streams/),
  });
});

test("`verify` names the stream and the event that was altered", async () => {
  const { data, id, propose, stop } = await serve();
  await propose([create("a", { text: "Original" })]);
  await stop();
  withDatabase(data, (db) => db.exec("UPDATE events SET data = replace(data, 'Original', 'Altered')"));

  const { code, stderr } = await cli(["verify", "--data", data]);

  expect(code).toBe(1);
  expect(stderr).toContain(`project ${id}: event 3 does not match its hash`);
});

const serving = (data, port = 0) => ["serve", "--data", data, "--port", port];

async function newerFolder() {
  const { data, stop } = await serve();
  await stop();
  withDatabase(data, (db) => db.pragma("user_version = 999"));
  return data;
}

function plainFile() {
  const file = join(scratchFolder(), "notes.txt");
  writeFileSync(file, "");
  return file;
}

test.each([
  ["a folder in use", async () => serving((await serve()).data), {}, /in use by another server/],
  ["a port in use", async () => serving(scratchFolder(), new URL((await serve()).url).port), {}, /Port \d+ is in use/],
  ["a port that cannot be", () => serving(scratchFolder(), 70_000), {}, /--port.*65535/],
  ["a folder from a newer version", async () => serving(await newerFolder()), {}, /newer version.*Upgrade/],
  ["a file as the folder", () => serving(plainFile()), {}, /notes\.txt cannot be the data folder/],
  ["a wrong setting", () => serving(scratchFolder()), { PENTIMENTO_EVENTS_PER_SECOND: "fast" }, /PER_SECOND must be/],
  ["verifying a folder without a log", () => ["verify", "--data", scratchFolder()], {}, /not a Pentimento data folder/],
])("%s ends the command with one line that says so", async (_name, argsOf, env, cause) => {
  const { code, stdout, stderr } = await cli(await argsOf(), env);
  expect([code, stdout]).toEqual([1, ""]);
  expect(stderr.trimEnd().split("\n").at(-1)).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});
