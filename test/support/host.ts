import { execFile } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:http";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { onTestFinished } from "vitest";
import { Api } from "../../client/sdk/index.ts";
import { createPentimento } from "../../server/index.ts";
import { SILENT, settingsFor } from "./backend.ts";
import { ADMIN_TOKEN, scratchFolder } from "./server.ts";

export const USERS = {
  writer: { id: "1", name: "Writer", createsProjects: true },
  reader: { id: "2", name: "Reader" },
  operator: { id: "3", name: "Operator", administers: true },
};

/** A program with a page of its own and Pentimento at `/canvas`. A user's key is their token, or their cookie `session`. */
export async function host({ users = structuredClone(USERS), data = scratchFolder(), ...options } = {}) {
  const { databaseUrl, s3 } = await settingsFor(data);
  const pentimento = await createPentimento({
    data,
    databaseUrl,
    s3,
    basePath: "/canvas",
    adminToken: ADMIN_TOKEN,
    logger: SILENT,
    identify: async ({ token, headers }) => users[token ?? headers.get("cookie")?.match(/\bsession=(\w+)/)?.[1]],
    ...options,
  });
  const strays = [];
  const server = createServer((request, reply) => {
    if (request.url.startsWith("/canvas")) return pentimento.listener(request, reply);
    strays.push(request.url);
    reply.end("The host's page");
  }).on("upgrade", pentimento.upgrade);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => pentimento.close().then(() => server.close().closeAllConnections()));
  const origin = `http://127.0.0.1:${server.address().port}`;
  const url = `${origin}/canvas`;
  return { pentimento, data, origin, url, users, strays, as: (token) => new Api({ url, token }) };
}

/** What libraries keep for themselves under their own names. docs/embedding.md lists them. */
const LIBRARIES_OWN = [
  "fs.Symbol(graceful-fs.queue)",
  "globalThis.Symbol(graceful-fs.queue)",
  "globalThis.Symbol(openai.node.providerDefinitions.v1)",
  "globalThis.Symbol(signal-exit emitter)",
  "globalThis.__ $YJS$ __",
  "globalThis.effect/GlobalValue",
  "process.env.VIPSHOME",
];

/** Runs `watched-host.mjs`, which has to exit by itself, and returns what it reports. */
export async function watchHost(format) {
  const args = [fileURLToPath(new URL("watched-host.mjs", import.meta.url)), scratchFolder(), format];
  const report = JSON.parse((await promisify(execFile)(process.execPath, args, { timeout: 55_000 })).stdout);
  return { ...report, changed: report.changed.filter((name) => !LIBRARIES_OWN.includes(name)) };
}
