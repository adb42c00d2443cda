import { expect, test } from "vitest";
import { freshServices, query } from "../support/backend.ts";
import { cluster } from "../support/cluster.ts";
import { calls, mockModel, say, serveWithModel } from "../support/model.ts";
import { canvasOf, gate, settled } from "../support/runs.ts";
import { serve } from "../support/server.ts";

const note = (text) => calls(["create_nodes", { nodes: [{ text }] }]);
const textsOf = async (world) => [...(await canvasOf(world)).nodes.values()].map(({ text }) => text);

/** The run's first owner is given "One", and then waits for "Stale". Whoever asks next is given the rest. */
function play(model) {
  const thinking = gate();
  const stale = () => thinking.pass().then(() => note("Stale"));
  return { thinking, requests: model.plays([note("One"), stale, note("Two"), say("Done.")]) };
}

async function runOnFirstOfTwo() {
  const model = await mockModel();
  const env = { OPENAI_BASE_URL: model.url, PENTIMENTO_MODEL: "mock" };
  const world = await cluster({ storage: await freshServices(), size: 2, env });
  const [owner, heir] = world.servers;
  const { thinking, requests } = play(model);
  const run = await owner.admin.startRun(world.id, { request: "Count" });
  await thinking.reached;
  return { world: { ...world, admin: heir.admin }, owner, run, thinking, requests };
}

test.each(["SIGKILL", "SIGTERM"])(
  "after %s, a run's other server finishes it and does nothing twice",
  async (signal) => {
    const { world, owner, run, requests } = await runOnFirstOfTwo();

    await owner.kill(signal);

    expect(await settled(world, run)).toMatchObject({ status: "succeeded", spent: { steps: 3 } });
    expect([await textsOf(world), requests.length]).toEqual([["One", "Two"], 4]);
  },
);

test("an owner that is paused loses its run, writes nothing when it wakes, and serves again", async () => {
  const { world, owner, run, thinking } = await runOnFirstOfTwo();

  process.kill(owner.pid, "SIGSTOP");
  thinking.open();
  expect(await settled(world, run)).toMatchObject({ status: "succeeded" });
  const { seq } = await canvasOf(world);
  process.kill(owner.pid, "SIGCONT");

  await expect.poll(() => owner.output.stderr).toContain("taken for dead");
  const woken = { id: world.id, admin: owner.admin };
  expect([await textsOf(woken), (await canvasOf(woken)).seq]).toEqual([["One", "Two"], seq]);
  const next = await owner.admin.runTool(world.id, "create_nodes", { nodes: [{ text: "Awake" }] });
  expect(await settled(woken, next)).toMatchObject({ status: "succeeded" });
});

/** The lease is so long that no heartbeat falls within a test. */
const unhurried = () => serveWithModel({ leaseMs: 3_600_000 });

test("an owner that has not learnt of its loss is stopped by the database, while the run is still open", async () => {
  const a = await unhurried();
  const { thinking } = play(a.model);
  const run = await a.begin();
  await thinking.reached;
  const room = await a.server.bridge.withSession({ account: "admin", project: null }, a.id, async ({ room }) => room);
  const [submit, answers] = [room.submit.bind(room), []];
  room.submit = (submission) => submit(submission).then((receipt) => answers.push(receipt) && receipt);
  const { seq } = await canvasOf(a);

  await query(a.settings.databaseUrl, "DELETE FROM terms");
  thinking.open();

  await expect.poll(() => answers[0]).toMatchObject({ accepted: false, detail: expect.stringContaining("no longer") });
  expect((await canvasOf(a)).seq).toBe(seq);
  const b = await a.peer();
  expect(await settled(b, run)).toMatchObject({ status: "succeeded" });
  expect(await textsOf(b)).toEqual(["One", "Two"]);
});

test("a server that starts leaves a run to its owner, shows its cursor, and can stop it", async () => {
  const a = await unhurried();
  const { thinking, requests } = play(a.model);
  const run = await a.begin();
  await thinking.reached;

  const b = await a.peer();
  const watcher = await b.join();

  await expect.poll(() => watcher.peers.map(({ run }) => run?.id), { timeout: 8_000 }).toEqual([run.id]);
  await b.http("POST", `/projects/${a.id}/runs/${run.id}/stop`);
  await expect.poll(() => watcher.peers).toEqual([]);
  await expect.poll(() => query(a.settings.databaseUrl, "SELECT job FROM claims")).toEqual([]);
  expect(requests).toHaveLength(2);
});

test("practice goes on from its round when its server goes, and takes none twice", async () => {
  const owner = await serve();
  const world = await owner.peer();
  const { admin } = world;
  const input = { rounds: 2, attempts: 2, share: true };
  const run = await owner.admin.startRun(world.id, { request: "Practise", strategy: "practice", input });
  await expect.poll(() => admin.library.rounds(), { interval: 50 }).not.toEqual([]);

  await owner.stop();
  expect((await admin.run(world.id, run.id)).status).toBe("running");

  expect(await settled(world, run)).toMatchObject({ status: "succeeded" });
  const practised = [];
  for await (const { type, data } of admin.events(world.id))
    if (type === "strategy.practised") practised.push(data.round);
  expect(practised).toEqual([1, 2]);
});
