import { setTimeout as pause } from "node:timers/promises";
import { expect, onTestFinished } from "vitest";
import { connect } from "../../client/sdk/index.ts";
import { fold } from "../../projections/canvas/fold.ts";
import { audit } from "./audit.ts";
import { create, link, move } from "./drafts.ts";
import { yWebsocket } from "./providers.ts";

/** No writer goes on for ever, whatever becomes of the test. */
const MOST_STEPS = 50_000;
const RETRY_MS = 50;

/** Writers race for the `contested` nodes, so many proposals are refused, and those must leave no trace. */
function draftsAt(writer, step) {
  const own = `${writer}/${step}`;
  if (step % 3 === 2) return [create(own), create(`contested/${step}`)];
  if (step % 3 === 1) return [move(`${writer}/${step - 1}`, step, step)];
  return [create(own, { text: `Written by ${writer}` }), create(`${own}'`), link(own, `${own}'`, "lineage")];
}

/** What a program without the SDK does: it sends the same id until the answer is final. */
async function overHttp({ url, id: project }, token, proposal, load) {
  const request = { method: "POST", headers: { authorization: `Bearer ${token}` }, body: JSON.stringify(proposal) };
  for (; !load.isAbandoned; await pause(RETRY_MS)) {
    const answer = await fetch(`${url}/api/v1/projects/${project}/proposals`, request)
      .then((response) => response.json())
      .catch(() => ({ code: "unavailable" }));
    if (answer.code !== "unavailable" && answer.code !== "rate_limited") return answer;
    load.resent++;
  }
}

/** Four SDK clients and two HTTP ones write until `check`, while a stock Yjs client reads. */
export async function underLoad(world) {
  const members = await Promise.all(Array.from({ length: 6 }, () => world.invite()));
  const clients = await Promise.all(
    members.slice(0, 4).map(({ token }) => connect({ url: world.url, token, project: world.id })),
  );
  const reader = yWebsocket(world);
  const sent = [];
  const load = { resent: 0, isEnding: false, isAbandoned: false };
  onTestFinished(() => {
    load.isEnding = load.isAbandoned = true;
    for (const client of clients) client.close();
  });

  const writing = members.flatMap(({ actor, token }, index) =>
    // Each keeps two proposals in flight.
    [`${index}a`, `${index}b`].map(async (writer) => {
      for (let step = 0; step < MOST_STEPS && !load.isEnding; step++) {
        const [id, events] = [`${writer}-${step}`, draftsAt(writer, step)];
        const receipt = await (clients[index]?.propose(events, { id }) ?? overHttp(world, token, { id, events }, load));
        sent.push({ actor, id, events, receipt });
      }
    }),
  );

  return Object.assign(load, {
    sent,
    clients,
    /** Waits until this many more proposals have been answered. */
    async progress(count = 100) {
      const goal = sent.length + count;
      for (const client of clients) if (client.status === "offline") client.reconnect();
      await expect.poll(() => sent.length).toBeGreaterThanOrEqual(goal);
    },
    /** Lets the writers finish, then compares every receipt and every replica with the log. */
    async check() {
      load.isEnding = true;
      await Promise.all(writing);
      const log = [];
      for await (const event of world.admin.events(world.id)) log.push(event);

      expect(audit(log, sent)).toEqual([]);
      expect(new Set(sent.map(({ receipt }) => receipt.code))).toEqual(new Set([undefined, "conflict"]));
      const seqs = () => [...clients.map(({ confirmed }) => confirmed.seq), reader.events().at(-1)?.seq];
      await expect.poll(seqs, { interval: 100 }).toEqual(Array(5).fill(log.length));
      const contents = ({ nodes, edges }) => JSON.stringify([[...nodes.values()], [...edges.values()]]);
      const truth = contents(fold(log));
      const served = await Promise.all(
        world.servers.filter(({ isUp }) => isUp).map(({ admin }) => admin.replay(world.id)),
      );
      for (const { canvas } of [...clients, ...served])
        expect(contents(canvas) === truth, "a replica differs").toBe(true);
      expect(reader.events()).toEqual(log.slice(-reader.events().length));
    },
  });
}
