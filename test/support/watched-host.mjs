// A host that runs two instances of the built package, exports a deck from each, and prints what that changed in its process.
import { once } from "node:events";
import { createRequire } from "node:module";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import * as z from "zod";

const require = createRequire(import.meta.url);
const http = require("node:http");
for (const shared of ["ws", "pg", "pino", "kafkajs"]) require(shared);
const DISPATCHER = /^globalThis\.Symbol\(undici\.globalDispatcher/;
const BUILT_IN = ["buffer", "child_process", "dns", "events", "fs", "http", "https", "module", "net", "stream", "tls"];
/** Reading one of these loads Node's own `fetch`, which would hide a library that installs a dispatcher before it. */
const FETCH = ["FormData", "Headers", "Request", "Response", "MessageEvent", "WebSocket", "CloseEvent"];

function snapshot() {
  const seen = new Map();
  function record(name, object, depth) {
    for (const key of Reflect.ownKeys(object)) {
      if (object === globalThis && FETCH.includes(key)) continue;
      // Node replaces its lazy getters with their values when they are first read.
      const { value, get } = depth > 0 ? { value: object[key] } : Object.getOwnPropertyDescriptor(object, key);
      seen.set(`${name}.${String(key)}`, get ?? value);
      if (depth > 0 && typeof value === "function") record(`${name}.${String(key)}`, value, 0);
      if (depth > 0 && value?.prototype) record(`${name}.${String(key)}.prototype`, value.prototype, 0);
    }
  }
  record("globalThis", globalThis, 1);
  for (const name of ["JSON", "Math", "Reflect", "console"]) record(name, globalThis[name], 0);
  for (const name of BUILT_IN) record(name, require(`node:${name}`), 1);
  record("process.env", process.env, 0);
  record("require.extensions", require.extensions, 0);
  record("zod.config", z.config(), 0);
  // zod fills a class's prototype when its first schema is made, so one of each is made here.
  for (const { constructor: type } of [z.string(), z.number(), z.object({}), z.array(z.any()), z.any().optional()]) {
    record(type.name, type.prototype, 0);
  }
  record("ZodType", z.ZodType.prototype, 0);
  for (const event of process.eventNames()) seen.set(`process.on(${String(event)})`, process.listenerCount(event));
  for (const [file, module] of Object.entries(require.cache)) seen.set(`require.cache ${file}`, module.exports);
  return seen;
}

async function makeDeck(createPentimento, name) {
  const { Api, connect } = await import("../../dist/client/sdk/index.js");
  const data = join(process.argv[2], name);
  await createPentimento({ data, libraries: ["missing.zip"] }).catch(() => undefined);
  const pentimento = await createPentimento({
    data,
    adminToken: name,
    basePath: `/${name}`,
    env: { PENTIMENTO_CHROMIUM: process.env.PENTIMENTO_CHROMIUM },
  });
  const server = http.createServer(pentimento.listener).on("upgrade", pentimento.upgrade);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const api = new Api({ url: `http://127.0.0.1:${server.address().port}/${name}`, token: name });
  const { id } = await api.createProject(name);
  const project = await connect({ url: api.url, token: name, project: id });
  await project.propose([{ type: "node.created", data: { id: "a", kind: "text", x: 0, y: 0, text: "# A\n\n## B" } }]);
  await api.request("GET", ["openapi.json"]);
  let run = await api.startRun(id, { request: "A deck", nodes: ["a"], strategy: "outline-to-deck" });
  while (!run.outputs || run.status === "running") run = await setTimeout(50).then(() => api.run(id, run.id));
  await (await api.export(id, { format: process.argv[3], node: run.outputs[0] })).arrayBuffer();
  await pentimento.close();
  project.close();
  server.close();
  return run.status;
}

// Node adds listeners of its own when the standard streams are first used.
void [process.stdout, process.stderr];
snapshot();
const before = snapshot();
const { createPentimento } = await import("../../dist/server/index.js");
const runs = await Promise.all(["a", "b"].map((name) => makeDeck(createPentimento, name)));
const after = snapshot();

const changed = [...new Set([...before.keys(), ...after.keys()])].filter(
  (name) =>
    !Object.is(before.get(name), after.get(name)) &&
    !DISPATCHER.test(name) &&
    // Modules may be added, but not replaced.
    !(name.startsWith("require.cache") && !before.has(name)),
);
const dispatcher = globalThis[Symbol.for("undici.globalDispatcher.1")];
const hasNodesDispatcher = dispatcher !== undefined && !(dispatcher instanceof require("undici").Agent);
console.log(JSON.stringify({ runs, hasNodesDispatcher, changed: changed.sort() }));
