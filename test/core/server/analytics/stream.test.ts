import { expect, onTestFinished, test } from "vitest";
import { Api, followStream, STREAM_GONE } from "../../../../client/sdk/index.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { StreamRecord } from "../../../../schema/stream.ts";
import { FlatRow } from "../../../../schema/trajectory.ts";
import { flatten } from "../../../../server/analytics/rows/flat.ts";
import { jsonLines, launchCli } from "../../../support/cli.ts";
import { choose, comment, create, nudges, update } from "../../../support/drafts.ts";
import { exported, makes, serveScripted } from "../../../support/scripted.ts";
import { ADMIN_TOKEN, serve } from "../../../support/server.ts";

/** Collects what arrives. `ended` is how the following ended: "done", or its error. */
function follow({ url }, subscription, token = ADMIN_TOKEN) {
  const [stop, seen] = [new AbortController(), { records: [], data: [] }];
  (async () => {
    for await (const { record } of followStream(new Api({ url, token }), subscription, stop.signal)) {
      seen.records.push(StreamRecord.parse(record));
      seen.data.push(record.data);
    }
    return "done";
  })()
    .catch((error) => error)
    .then((ended) => Object.assign(seen, { ended }));
  onTestFinished(() => stop.abort());
  return seen;
}

async function open(world, path, headers) {
  const stop = new AbortController();
  onTestFinished(() => stop.abort());
  const authorization = `Bearer ${ADMIN_TOKEN}`;
  const response = await fetch(`${world.url}/api/v1${path}`, {
    headers: { authorization, ...headers },
    signal: stop.signal,
  });
  return Object.assign(response, { leave: () => stop.abort() });
}

test("a follower gets exactly the log, across a restart", async () => {
  const world = await serve();
  await world.propose([create("note"), ...nudges("note", 2_500)]);
  const seen = follow(world, { projects: [world.id], topics: ["events"] });
  await expect.poll(() => seen.data.length).toBeGreaterThan(0);

  await world.restart();
  await world.propose(nudges("note", 5));

  await expect.poll(() => seen.data.length).toBe(2_508);
  expect(seen.data).toEqual(await world.log());
});

test("plain server-sent events resume from Last-Event-ID, which only an event's last record carries", async () => {
  const world = await serve();
  const { token } = await world.invite({ kind: "agent" });
  await world.propose([create("note")], { token });

  const response = await open(world, `/projects/${world.id}/stream`, { "last-event-id": `${world.id}:3` });

  expect(response.headers.get("content-type")).toBe("text/event-stream");
  const { value } = await response.body.pipeThrough(new TextDecoderStream()).getReader().read();
  expect(value.replace(/^data: .*\n/gm, "")).toBe(`event: events\n\nevent: trajectories\nid: ${world.id}:4\n\n`);
});

test("each row's last revision on the stream is the row that is exported", async () => {
  const world = await serveScripted();
  const seen = follow(world, { topics: ["trajectories"] });
  const remark = () => world.propose([comment("early", "draft")]);
  await world.act([makes("draft"), remark, ["update_node", { node: "draft", text: "Better" }], ["no_such_tool", {}]]);
  await world.act([makes("other"), () => Promise.reject(new Error("It broke."))], { labels: ["smoke"] });
  await expect.poll(() => seen.data.at(-1)?.outcome).toBe("failed");

  await world.propose([update("draft", { title: "Mine" }), choose("other", "rejected")]);

  const rows = (await exported(world)).map(flatten);
  await expect.poll(() => [...new Map(seen.data.map((row) => [row.id, row])).values()]).toEqual(rows);
  expect(rows.map((row) => FlatRow.parse(row))).toMatchObject([
    { step: 1, tool: "create_nodes", repair: "repair", feedback: [{ kind: "comment" }], outcome: null },
    { step: 2, feedback: [{ kind: "edit" }], revision: 2 },
    { step: 3, failure: "not_found", outcome: "succeeded" },
    { step: 1, labels: { smoke: "" }, verdict: "fail", outcome: "failed", revision: 3 },
  ]);
  expect(new Set(seen.records.map(({ id }) => id)).size).toBe(seen.records.length);
});

test("a row's text is cut to the stated size, and says so", async () => {
  const world = await serve();
  const { token } = await world.invite({ kind: "agent" });
  const seen = follow(world, { topics: ["trajectories"] });
  const long = Array.from({ length: 15 }, (_, index) => create(`n${index}`, { text: "😀".repeat(50_000) }));

  await world.propose([create("short", { text: "Brief" })], { token });
  await world.propose(long, { token });

  await expect.poll(() => seen.data.map(({ truncated }) => truncated)).toEqual([false, true]);
  const { action } = FlatRow.parse(seen.data[1]);
  expect(action.events[0].data.text).toBe(`${"😀".repeat(LIMITS.inlineLength / 2 - 1)}…`);
  expect(JSON.stringify(action).length).toBeLessThan(LIMITS.inlinePart + 2 * LIMITS.inlineLength);
});

test("a member follows only their own projects, without others' refused content, until they are revoked", async () => {
  const world = await serve();
  const other = await world.admin.createProject("Other");
  const [member, agent] = [await world.invite(), await world.invite({ kind: "agent", role: "viewer" })];
  const seen = follow(world, { after: { [other.id]: 1 } }, member.token);
  await world.propose([create("secret-plan")], { token: agent.token });
  await expect.poll(() => seen.data.at(-1)).toMatchObject({ failure: "forbidden" });

  await world.admin.revoke(world.id, member.actor);
  await world.propose([create("afterwards")]);

  await expect.poll(() => seen.ended).toMatchObject({ code: "unauthenticated" });
  expect(new Set(seen.records.map(({ subject }) => subject))).toEqual(new Set([world.id]));
  expect(JSON.stringify(seen.records)).not.toMatch(/secret-plan|afterwards/);
  const stranger = follow(world, { projects: [other.id] }, agent.token);
  await expect.poll(() => stranger.ended).toMatchObject({ code: "forbidden" });
});

test("following everything takes in new projects, and a named project's deletion ends its stream", async () => {
  const world = await serve();
  const [all, one] = [follow(world, { topics: ["events"] }), follow(world, { projects: [world.id] })];
  await expect.poll(() => [all.data.length, one.data.length]).toEqual([2, 2]);

  const fork = await world.admin.fork(world.id, { name: "Fork" });
  await world.admin.deleteProject(world.id);

  await expect.poll(() => one.ended).toBe("done");
  expect(one.records.at(-1).type).toBe(STREAM_GONE);
  const ofFork = () => all.records.filter(({ subject }) => subject === fork.id).map(({ type }) => type);
  await expect.poll(ofFork).toEqual(["pentimento.project.forked", "pentimento.member.added"]);
});

test("a position that the log does not have, and one stream too many, are refused", async () => {
  const world = await serve();
  const path = `/projects/${world.id}/stream`;

  expect((await open(world, `${path}?after=99`)).status).toBe(409);
  expect((await open(world, path, { "last-event-id": "elsewhere:1" })).status).toBe(400);
  const streams = await Promise.all(Array.from({ length: LIMITS.liveStreamsPerAccount }, () => open(world, path)));
  expect((await open(world, path)).status).toBe(429);
  for (const stream of streams) stream.leave();
  await expect.poll(() => world.server.analytics.live.size).toBe(0);
});

test("`trajectory --follow` prints one run's rows, and late feedback again", async () => {
  const world = await serveScripted();
  await world.act([makes("other")]);
  const run = await world.act([makes("draft")]);
  const env = { PENTIMENTO_URL: world.url, PENTIMENTO_TOKEN: ADMIN_TOKEN };
  const { output } = launchCli(["trajectory", world.id, "--follow", "--run", run.id], env);
  await expect.poll(() => jsonLines(output.stdout)).toMatchObject([{ run: run.id, verdict: null }]);

  await world.propose([choose("draft")]);

  await expect.poll(() => jsonLines(output.stdout).map(({ verdict }) => verdict)).toEqual([null, "pass"]);
});
