import { once } from "node:events";
import { readFileSync } from "node:fs";
import { request } from "node:http";
import { expect, onTestFinished, test } from "vitest";
import WebSocket from "ws";
import * as Y from "yjs";
import { connect } from "../../client/sdk/index.ts";
import { LIMITS } from "../../schema/limits.ts";
import { cluster } from "../support/cluster.ts";
import { create, move, update } from "../support/drafts.ts";
import { frame } from "../support/providers.ts";

const [SYNC, AUTH, STATELESS] = [0, 2, 5];
/** A server whose heap outgrows this dies, and the test with it. */
const HEAP_MIB = 400;
const GROWTH_MIB = 500;

/** One server with a low rate limit, and a bystander who must be served throughout, on one unbroken connection. */
async function besieged() {
  const world = await cluster({
    env: { PENTIMENTO_EVENTS_PER_SECOND: "100", NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` },
  });
  const [server] = world.servers;
  const peakMiB = () => readFileSync(`/proc/${server.pid}/status`, "utf8").match(/VmHWM:\s*(\d+)/)[1] / 1024;
  const bystander = await connect({ url: world.url, token: (await world.invite()).token, project: world.id });
  onTestFinished(() => bystander.close());
  await bystander.propose([create("mine")]);
  const [statuses, calm] = [[], peakMiB()];
  bystander.on("status", (status) => statuses.push(status));
  return {
    ...world,
    server,
    bystander,
    async dial(token) {
      const socket = new WebSocket(`ws://127.0.0.1:${server.port}/sync`, { generateMask: (mask) => mask.fill(0) });
      socket.on("error", () => undefined);
      onTestFinished(() => socket.terminate());
      await once(socket, "open");
      if (token) socket.send(frame(world.id, AUTH, 0, token));
      return socket;
    },
    async expectServed(edits = 10) {
      for (let step = 0; step < edits; step++) {
        expect(await bystander.propose([move("mine", step, step)])).toMatchObject({ accepted: true });
      }
      expect(statuses).toEqual([]);
      expect(peakMiB() - calm).toBeLessThan(GROWTH_MIB);
    },
  };
}

test.each([
  ["sound proposals", (index) => ({ id: `${index}`, events: [create(`${index}`)] })],
  ["the smallest junk", () => 0],
])(
  "a client that floods four sockets with %s is held back, and others are served meanwhile",
  async (_name, proposalAt) => {
    const world = await besieged();
    const { token } = await world.invite();
    const [frames, proposals] = [200, Array.from({ length: 10_000 }, (_, index) => proposalAt(index))];
    const flood = frame(world.id, STATELESS, JSON.stringify({ type: "propose", proposals }));
    let [answered, isLimited] = [0, false];

    for (const socket of await Promise.all([1, 2, 3, 4].map(() => world.dial(token)))) {
      socket.on("message", (bytes) => {
        isLimited ||= bytes.includes("rate_limited");
        answered += bytes.length;
      });
      for (let sent = 0; sent < frames; sent++) socket.send(flood);
    }

    await expect.poll(() => isLimited).toBe(true);
    await world.expectServed(30);
    // A receipt takes at least 30 bytes, so part of the flood is still waiting.
    expect(answered / 30).toBeLessThan(4 * frames * proposals.length);
  },
);

test("an account's unanswered requests are bounded, and other accounts' are not held up", async () => {
  const world = await besieged();
  const [{ token }, body, statuses] = [await world.invite(), Buffer.alloc(LIMITS.frameBytes - 1, " "), []];
  const headers = { authorization: `Bearer ${token}`, "content-length": body.length + 1 };

  const stuck = Array.from({ length: 100 }, () => {
    const sending = request(`${world.server.url}/api/v1/projects/${world.id}/proposals`, { method: "POST", headers });
    sending.on("response", ({ statusCode }) => statuses.push(statusCode)).on("error", () => statuses.push("reset"));
    sending.write(body);
    return sending;
  });

  await expect.poll(() => statuses.filter((status) => status === 429).length).toBeGreaterThan(0);
  await expect.poll(() => statuses.length).toBeGreaterThanOrEqual(100 - LIMITS.bodyBytesPerAccount / LIMITS.frameBytes);
  await world.propose([create("over HTTP")]);
  await world.expectServed();
  for (const sending of stuck) sending.destroy();
  const again = {
    method: "POST",
    headers: { authorization: headers.authorization },
    body: Buffer.concat([body, Buffer.from("0")]),
  };
  await expect
    .poll(async () => (await fetch(`${world.url}/api/v1/projects/${world.id}/proposals`, again)).status)
    .toBe(400);
});

test.each([
  [
    "asks for the whole document again and again",
    true,
    200,
    (socket, id) => socket.send(frame(id, SYNC, 0, Y.encodeStateVector(new Y.Doc()))),
  ],
  ["pings without a token", false, 2_000, (socket) => socket.ping(Buffer.alloc(125))],
])("a client that %s, and never reads, is cut off", async (_name, isMember, burst, ask) => {
  const world = await besieged();
  await world.propose([update("mine", { text: "x".repeat(LIMITS.textLength) })]);
  const socket = await world.dial(isMember && (await world.invite({ role: "viewer" })).token);
  socket.pause();

  for (let bursts = 0; bursts < 200 && socket.readyState === WebSocket.OPEN; bursts++) {
    for (let count = 0; count < burst; count++) ask(socket, world.id);
    await world.bystander.propose([move("mine", 0, 0)]);
  }

  expect(socket.readyState).not.toBe(WebSocket.OPEN);
  await world.expectServed();
});

test("a thousand clients that connect at once, twice, are all let in and all hear the next edit", async () => {
  const world = await besieged();
  const members = await Promise.all(
    Array.from({ length: 20 }, (_, index) => world.invite({ role: "viewer", grant: { history: index % 2 === 0 } })),
  );
  const hearing = (socket, words) =>
    new Promise((heard) => socket.on("message", (bytes) => bytes.includes(words) && heard(socket)));
  async function join(_, index) {
    const socket = await world.dial(members[index % members.length].token);
    socket.send(frame(world.id, SYNC, 0, Y.encodeStateVector(new Y.Doc())));
    return hearing(socket, "node.moved");
  }

  for (const wave of ["first wave", "second wave"]) {
    const [sockets] = await Promise.all([Promise.all(Array.from({ length: 1_000 }, join)), world.expectServed()]);
    await Promise.all([...sockets.map((socket) => hearing(socket, wave)), world.bystander.propose([create(wave)])]);
    for (const socket of sockets) socket.terminate();
  }

  await world.expectServed();
});
