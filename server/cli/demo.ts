import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import pino from "pino";
import { openSqlite } from "../../events/sqlite/open.ts";
import { creatorOf } from "../core/accounts/accounts.ts";
import { ADMIN_IDENTITY, issueToken } from "../core/accounts/tokens.ts";
import { createDemo } from "../demo/demo.ts";
import { startServer } from "../server.ts";

/**
 * It reads no settings, so it cannot reach a real database, broker or model. By default its port is not 4400, because a
 * browser keeps one sign-in for each address, and the demo's would replace that of a real server.
 */
export async function demo({ port }: { port: number }): Promise<void> {
  const data = mkdtempSync(join(tmpdir(), "pentimento-demo-"));
  process.once("exit", () => rmSync(data, { recursive: true, force: true }));
  const store = openSqlite(data);
  const log = pino({ level: "warn" }, pino.destination(2));
  const server = await startServer({ store, data, host: "127.0.0.1", port, log }).catch((error) => {
    throw error.code === "EADDRINUSE" ? new Error(`Port ${port} is in use. Leave out --port for a free one.`) : error;
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
    process.once(signal, () => void server.close().then(() => process.exit()));
  }
  const { id } = await createDemo(server.runtime.services, await creatorOf(store, ADMIN_IDENTITY));
  const link = `${server.url}/projects/${id}#token=${await issueToken(store, ADMIN_IDENTITY)}`;
  console.log(`Open this link and press Start:\n\n  ${link}\n\nCtrl-C stops the demo's server and deletes its data.`);
}
