import { randomBytes, randomUUID } from "node:crypto";
import { blobOf, seal } from "../../events/chain.ts";
import { openSqlite } from "../../events/sqlite/open.ts";
import { beginStream } from "../../events/streams.ts";
import { toEvents } from "../../projections/rules/decide.ts";
import { openRegistry } from "../../server/agents/plugins/registry.ts";
import { agentSettings } from "../../server/agents/settings/settings.ts";
import { BUILT_IN } from "../../server/built-in.ts";
import { create, move, update } from "./drafts.ts";

const [NODES, STEPS] = [1_000, 20];
const words = (serial) => `Take ${serial}: a lighthouse at dusk, seen from the water, in thick oil paint. `.repeat(3);

/** The proposals of one run as the runtime writes them, and then a person who moves and renames its work. */
function* runOf(serial, head) {
  const run = `r${randomBytes(8).toString("hex")}`;
  const nodeOf = (index) => `n${(serial * STEPS + index) % NODES}`;
  const brief = {
    id: run,
    name: "Agent",
    request: words(serial),
    nodes: [],
    driver: "model",
    models: { agent: "default" },
  };
  yield ["admin", [{ type: "run.started", data: { ...brief, labels: { suite: "bench" }, role: "editor" } }]];
  for (let index = 0; index < STEPS; index++) {
    const [node, ofStep, basedOn] = [nodeOf(index), { run, step: `${run}.${index + 1}` }, head()];
    const [prompt, summary, cost] = [words(basedOn), `Updated ${node}`, { tokens: 4_000, usd: 0.01 }];
    const call = blobOf({
      tool: "update_node",
      arguments: JSON.stringify({ node, prompt }),
      basedOn,
      nonce: randomUUID(),
    });
    const seen = blobOf({ summary, wrote: [node] });
    yield [
      run,
      [{ type: "model.called", data: { run, role: "agent", model: "bench", prompt: call.hash, atMost: cost } }],
    ];
    yield [run, [{ type: "model.answered", data: { run, cost, ms: 900, saw: { seq: basedOn, nodes: [node] } } }]];
    const started = { ...ofStep, kind: "canvas_mutation", tool: "update_node", call: call.hash, basedOn };
    yield [run, [{ type: "step.started", data: started }], call];
    yield [run, [{ type: "step.dispatched", data: { ...ofStep, atMost: { tokens: 0, usd: 0 } } }]];
    const ended = { ...ofStep, summary, observation: seen.hash, wrote: [node], usd: 0, ms: 3 };
    yield [run, [update(node, { prompt }), { type: "step.ended", data: ended }], seen];
  }
  yield [run, [{ type: "run.ended", data: { run, status: "succeeded" } }]];
  for (let index = 0; index < STEPS; index++) yield ["admin", [move(nodeOf(index), serial, index)]];
  yield ["admin", [update(nodeOf(0), { title: `Kept ${serial}` })]];
}

/** A person alone, who moves nodes and now and then renames one. */
export function* editsOf(serial) {
  for (let index = 0; index < 9; index++) yield ["admin", [move(`n${(serial + index) % NODES}`, serial, index)]];
  yield ["admin", [update(`n${serial % NODES}`, { title: `Take ${serial}` })]];
}

/** Writes one project of at least `events` events straight into a data folder, in a fraction of the time of running it. */
export async function writeLongLog(data, events, proposalsOf = runOf) {
  const [store, id] = [openSqlite(data), `p${randomBytes(8).toString("hex")}`];
  const manifest = blobOf((await openRegistry(BUILT_IN, agentSettings(), console.warn)).manifest);
  const nodes = Array.from({ length: NODES }, (_, index) => create(`n${index}`));
  const payloads = [{ type: "project.created", data: { name: "Long" } }, ...nodes];
  let [seq, runs] = [await beginStream(store, { id, kind: "project", actor: "admin", payloads }), 0];
  while (seq < events) {
    const [{ head, hash }, batch, blobs] = [await store.stream(id), [], [manifest]];
    while (batch.length < 20_000 && seq < events) {
      for (const [actor, drafts, blob] of proposalsOf(runs++, () => seq)) {
        batch.push(...toEvents({ id: randomUUID(), events: drafts }, seq, actor, new Date().toISOString()));
        if (actor !== "admin") batch.at(-1).manifest = manifest.hash;
        if (blob) blobs.push(blob);
        seq += drafts.length;
      }
    }
    await store.append(id, head, { events: seal(hash, batch).stored, blobs });
  }
  await store.close();
  return { id, events: seq, steps: runs * STEPS };
}
