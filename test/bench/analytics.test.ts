import { cpSync } from "node:fs";
import { setTimeout } from "node:timers/promises";
import { expect, onTestFinished, test } from "vitest";
import { Api } from "../../client/sdk/index.ts";
import { serveProcess } from "../support/cli.ts";
import { startBroker } from "../support/kafka.ts";
import { editsOf, writeLongLog } from "../support/long-log.ts";
import { ADMIN_TOKEN, scratchFolder } from "../support/server.ts";

const SIZES = (process.env.BENCH_EVENTS ?? "100000,1000000").split(",").map(Number);
/** The reads to time, in addition to the relay. */
const READS = (process.env.BENCH_READS ?? "jsonl,parquet,atif,openai,pairs,runs,dataset,insights").split(",");
/** V8 sizes its heap by the machine's memory, which hides leaks. With a capped heap, a leak ends the process. */
const NODE_OPTIONS = "--max-old-space-size=160";

async function samplesOf({ url }) {
  const response = await fetch(`${url}/metrics`, { headers: { authorization: `Bearer ${ADMIN_TOKEN}` } });
  const lines = (await response.text()).matchAll(/^pentimento_(\S+) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}

/** Times `work` on a fresh server, by that server's own metrics. */
async function measure(data, events, work, more = {}) {
  const server = await serveProcess(data, { env: { PENTIMENTO_ADMIN_TOKEN: ADMIN_TOKEN, NODE_OPTIONS, ...more } });
  const [first, began] = [await samplesOf(server), performance.now()];
  let [peak, seconds] = [0, 0];
  const working = work(new Api({ url: server.url, token: ADMIN_TOKEN }), server).finally(() => {
    seconds = (performance.now() - began) / 1_000;
  });
  while (seconds === 0) {
    peak = Math.max(peak, (await samplesOf(server)).resident_memory_bytes);
    await Promise.race([working, setTimeout(250)]);
  }
  const cpu = (await samplesOf(server)).cpu_seconds_total - first.cpu_seconds_total;
  await server.kill("SIGTERM");
  return {
    "wall s": Number(seconds.toFixed(1)),
    "CPU s": Number(cpu.toFixed(2)),
    "events/s": Math.round(events / seconds),
    "events/CPU s": Math.round(events / cpu),
    "start MB": Math.round(first.resident_memory_bytes / 1e6),
    "peak MB": Math.round(peak / 1e6),
    ...(await working),
  };
}

async function drain(responding) {
  let bytes = 0;
  for await (const chunk of (await responding).body) bytes += chunk.length;
  return { "output MB": Math.round(bytes / 1e6) };
}

async function read(api, id, name) {
  if (name === "insights") return api.request("GET", ["insights"]);
  if (name !== "dataset") return api.trajectory(id, { format: name });
  for (const path of [["me"], ["projects", id]]) {
    await api.request("PUT", [...path, "consent"], { json: { training: true } });
  }
  return api.request("POST", ["datasets"], { json: { format: "openai" } });
}

test.each(SIZES)("the relay and the exports at %i events", { timeout: 1_800_000 }, async (size) => {
  const data = scratchFolder();
  const { id, events, steps } = await writeLongLog(data, size);
  const broker = await startBroker();
  onTestFinished(broker.remove);
  const env = { KAFKA_BROKERS: broker.address };
  const table = {};
  onTestFinished(() => {
    console.log(`${events} events, ${steps} steps`);
    console.table(table);
  });

  const relay = async (_, server) => {
    // What went out while the server was starting is not timed, and so must not count.
    const { relay_lag_events: backlog } = await samplesOf(server);
    const began = performance.now();
    while ((await samplesOf(server)).relay_lag_events > 0) await setTimeout(100);
    return { "events/s": Math.round((1_000 * backlog) / (performance.now() - began)) };
  };
  const copy = scratchFolder();
  cpSync(data, copy, { recursive: true });
  table.relay = await measure(data, events, relay, env);
  const offsets = await broker.administer((admin) => admin.fetchTopicOffsets("pentimento.events"));
  expect(offsets.reduce((sum, { high }) => sum + Number(high), 0)).toBeGreaterThanOrEqual(events);
  const uncapped = { ...env, KAFKA_TOPIC_PREFIX: "uncapped", NODE_OPTIONS: "" };
  table["relay, no cap on the heap"] = await measure(copy, events, relay, uncapped);
  table["relay, idle"] = await measure(data, 0, () => setTimeout(10_000, {}), env);
  const edited = scratchFolder();
  const edits = await writeLongLog(edited, size, editsOf);
  table["relay, edits only"] = await measure(edited, edits.events, relay, { ...env, KAFKA_TOPIC_PREFIX: "edits" });
  await broker.kill();

  for (const name of READS) table[name] = await measure(data, events, (api) => drain(read(api, id, name)));
});
