import { once } from "node:events";
import { createServer } from "node:http";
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
