import assert from "node:assert/strict";
import { setTimeout as pause } from "node:timers/promises";
import { emptyCanvas } from "../../../dist/projections/canvas/canvas.js";
import { fold } from "../../../dist/projections/canvas/fold.js";
import { toEvents } from "../../../dist/projections/rules/decide.js";
import { checkRules } from "../../../dist/projections/rules/rules.js";
import { create, link } from "../../support/drafts.ts";
import { compare } from "./figures.ts";
import { online, startPentimento } from "./pentimento.ts";
import { ownCpuMs } from "./processes.ts";
import { pack, thinClient } from "./thin-client.ts";
import { editAt } from "./work.ts";

const SIZES = [1_000, 10_000, 100_000];
/** Enough to include the snapshots and the merging of updates that typing causes now and then. */
const KEYSTROKES = 1_200;
const named = (sizes, noun) => sizes.map((size) => ({ size, name: `${size.toLocaleString("en")} ${noun}` }));

/** The CPU time of one edit on each side. Each edit waits for the last, so each has a commit to itself. */
async function costOf(server, count, edit) {
  const [before, own] = [await server.usage(), ownCpuMs()];
  for (let number = 0; number < count; number++) await edit(number);
  const sdkMs = ownCpuMs() - own;
  return {
    "server µs": (((await server.usage()).cpuMs - before.cpuMs) * 1_000) / count,
    "SDK µs": (sdkMs * 1_000) / count,
  };
}

/** Writes a text as people do, in short runs all over it, which leaves Yjs with many items and not with one. */
function compose(text, length) {
  text.doc.transact(() => {
    for (let place = 0; text.length < length; place = (place * 31 + 17) % text.length)
      text.insert(place, "A few more words, typed. ");
  });
}

export async function typing() {
  const server = await startPentimento();
  await compare("CPU time for one keystroke", named([500, 5_000, 50_000], "characters"), async ({ size }) => {
    const client = await online(await server.join(await server.newProject(0)));
    await client.propose([create("note")]);
    const { text } = client.editText("note");
    const settled = async () => {
      while (client.pending > 0) await new Promise((changed) => client.once("change", changed));
    };
    compose(text, size);
    await settled();
    const figures = await costOf(server, KEYSTROKES, (number) => {
      text.insert(size / 2 + number, "k");
      return settled();
    });
    assert.equal(client.confirmed.nodes.get("note").text.length, size + KEYSTROKES);
    client.close();
    return figures;
  });
  await server.stop();
}

export async function size() {
  const server = await startPentimento();
  const canvases = named(SIZES, "nodes");
  for (const canvas of canvases) canvas.client = await online(await server.join(await server.newProject(canvas.size)));
  await compare("CPU time for one move", canvases, ({ client, size }) =>
    costOf(server, 1_000, async (number) => {
      assert((await client.propose([{ type: "node.moved", data: editAt(number, size) }])).accepted);
    }),
  );
  for (const { client } of canvases) client.close();
  await server.stop();
}

export async function cycles() {
  const chains = named(SIZES, "nodes in one chain").map((chain) => {
    const ids = Array.from({ length: chain.size }, (_, index) => `n${index}`);
    const events = [
      create("new"),
      ...ids.map((id) => create(id)),
      ...ids.slice(1).map((id, index) => link(ids[index], id, "dependency")),
    ];
    return {
      ...chain,
      last: ids.at(-1),
      canvas: fold(toEvents({ id: "chain", events }, 0, "admin", ""), emptyCanvas()),
    };
  });
  await compare("CPU time for one cycle check", chains, ({ canvas, last }) => {
    const microseconds = (draft, times, code) => {
      const began = ownCpuMs();
      for (let count = 0; count < times; count++) assert.equal(checkRules(canvas, draft)?.code, code);
      return ((ownCpuMs() - began) * 1_000) / times;
    };
    return {
      "extending the chain, µs": microseconds(link(last, "new", "dependency"), 20_000),
      "closing it into a cycle, µs": microseconds(link(last, "n0", "dependency"), 3, "conflict"),
    };
  });
}

export function rooms() {
  const measure = async () => {
    const [server, projects, sockets] = [await startPentimento(), [], []];
    while (projects.length < 1_000) projects.push(await server.newProject(100));
    const { token } = server.api;
    const before = await server.usage("memory");
    for (const project of projects) sockets.push(await thinClient(server.port, "/sync", pack(project, 2, 0, token)));
    const open = await server.usage("memory");
    for (const socket of sockets) socket.destroy();
    await pause(12_000);
    const closed = await server.usage("memory");
    await server.stop();
    const each = (usage, kind) => (usage[kind] - before[kind]) / projects.length / 1_000;
    return {
      "heap kB a room, open": each(open, "heapUsed"),
      "heap kB a room, closed": each(closed, "heapUsed"),
      "resident kB a room, open": each(open, "rss"),
      "resident kB a room, closed": each(closed, "rss"),
    };
  };
  return compare("1,000 open projects of 100 nodes, each with a client", [{ name: "Pentimento" }], measure, {
    warm: false,
  });
}
