import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import pino from "pino";
import { newProposalId } from "../../../dist/client/sdk/ids.js";
import { openSqlite } from "../../../dist/events/sqlite/open.js";
import { ADMIN_IDENTITY } from "../../../dist/server/core/accounts/tokens.js";
import { startServer } from "../../../dist/server/server.js";
import { online, startPentimento } from "./pentimento.ts";
import { newFolder } from "./processes.ts";
import { editAt, NODES } from "./work.ts";

export const EVENTS = Number(process.env.EVENTS ?? 1_000_000);

/** Two projects, with a short and a long history. The long one's moves go through the bridge, one proposal each. */
async function write(data) {
  const first = await startPentimento(data);
  const [young, old] = [await first.newProject(NODES), await first.newProject(NODES)];
  (await online(await first.join(young))).close();
  await first.stop();
  const options = { data, host: "127.0.0.1", port: 0, log: pino({ level: "error" }), eventsPerSecond: 0 };
  const server = await startServer({ ...options, store: openSqlite(data) });
  await server.bridge.withSession(ADMIN_IDENTITY, old, async (session) => {
    // It ends between two of the periodic snapshots.
    for (let done = 0; done < EVENTS + NODES / 4; done += 500) {
      const drafts = Array.from({ length: 500 }, (_, index) => ({ type: "node.moved", data: editAt(done + index) }));
      await Promise.all(drafts.map((draft) => session.propose({ id: newProposalId(), events: [draft] })));
    }
  });
  await server.close();
  return { young, old };
}

const data = process.env.HISTORY ?? newFolder();
const record = join(data, `projects-${EVENTS}.json`);

/** Runs a row on a server that has both projects. They are written once for all rows. */
export const onHistory = (row) => async () => {
  if (!existsSync(record)) writeFileSync(record, JSON.stringify(await write(data)));
  const server = await startPentimento(data);
  await row({ server, ...JSON.parse(readFileSync(record, "utf8")) });
  await server.stop();
};
