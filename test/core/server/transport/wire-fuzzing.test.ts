import fc from "fast-check";
import { fromBase64, toBase64 } from "lib0/buffer";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { verifyStream } from "../../../../events/verify.ts";
import { attachmentHeader } from "../../../../server/transport/requests/body.ts";
import { create, move } from "../../../support/drafts.ts";
import { mangledBytes, mangledText } from "../../../support/mangle.ts";
import { bareSocket, frame } from "../../../support/providers.ts";
import { ADMIN_TOKEN, serve } from "../../../support/server.ts";

const RUNS = { seed: 4, numRuns: Number(process.env.RUNS ?? 150) };

/** Whatever `misuse` gets into the log, a client that watched it all agrees with the server, and the log verifies. */
async function soundAfter(misuse) {
  const world = await serve({ lingerMs: 1_000 });
  await world.propose([create("a", { text: "Some 😀 words" })]);
  const bystander = await world.join();

  await misuse(world);

  expect(await bystander.propose([create("after")])).toMatchObject({ accepted: true });
  expect([...bystander.confirmed.nodes.values()]).toEqual([
    ...(await world.admin.replay(world.id)).canvas.nodes.values(),
  ]);
  const { store } = world.server;
  for await (const fault of verifyStream(store, await store.stream(world.id))) expect.fail(fault);
}

function updateBy(doc, change) {
  const before = Y.encodeStateVector(doc);
  doc.clientID = 4_000_000_000;
  change(doc);
  return Y.encodeStateAsUpdate(doc, before);
}

test("a mangled frame costs its sender the socket at most", () =>
  soundAfter(async (world) => {
    const proposal = { id: "p", events: [move("a", 1, 1)] };
    const frames = [
      frame(0, 0, Y.encodeStateVector(new Y.Doc())),
      frame(
        0,
        2,
        updateBy(new Y.Doc(), (doc) => doc.getArray("proposals").push([proposal])),
      ),
      frame(1, frame(1, 7, 1, '{"cursor":{"x":1,"y":2}}')),
      frame(5, JSON.stringify({ type: "propose", proposals: [proposal] })),
    ];
    let outboxes = 0;
    const property = fc.asyncProperty(fc.oneof(...frames.map(mangledBytes)), fc.boolean(), async (bytes, isOutbox) => {
      const name = isOutbox ? `${world.id}/outbox/${outboxes++}` : world.id;
      const { socket, closed } = await bareSocket(world, `/yjs/${name}?token=${ADMIN_TOKEN}`);
      socket.send(bytes);
      socket.send(new Uint8Array());
      expect([4400, 4409]).toContain((await closed).code);
    });
    await fc.assert(property, RUNS);
  }));

test("a mangled text update is refused, or means the same to everyone", () =>
  soundAfter(async (world) => {
    const textOf = async (id) => (await world.http("GET", `/projects/${world.id}/nodes/${id}/text`)).body;
    const doc = new Y.Doc();
    Y.applyUpdate(doc, fromBase64((await textOf("a")).state));
    const sample = updateBy(doc, () =>
      doc.getText("text").applyDelta([{ retain: 2 }, { delete: 2 }, { insert: "画 new" }]),
    );
    const codes = new Set();
    let count = 0;
    const property = fc.asyncProperty(mangledBytes(sample), async (bytes) => {
      const id = `n${count++}`;
      await world.propose([create(id, { text: "Some 😀 words" })]);
      const data = { id, base: (await textOf(id)).base, update: toBase64(bytes) };
      const { code } = await world.propose([{ type: "text.edited", data }]);
      expect([undefined, "invalid", "conflict", "forbidden"]).toContain(code);
      codes.add(code);
    });
    await fc.assert(property, RUNS);
    expect([...codes]).toEqual(expect.arrayContaining([undefined, "invalid", "conflict"]));
  }));

test("no mangled address or header fails the server", () =>
  soundAfter(async (world) => {
    const { hash } = await world.admin.upload(world.id, "The words of a file");
    const printable = (sample) => mangledText(sample).map((text) => text.replace(/[^ -~]/g, "?"));
    const address = (path, sample) =>
      mangledText(sample).map((text) => ({ path: path + encodeURI(text.toWellFormed()) }));
    const header = (path, name, sample) => printable(sample).map((value) => ({ path, headers: { [name]: value } }));
    const project = `/projects/${world.id}/`;
    const requests = fc.oneof(
      address(project, "events?after=1&limit=20"),
      address(project, "nodes/a/graph?at=3"),
      address(project, "snapshot?at=3&nearest=true"),
      address("/strategies?", `at=${world.id}:2,library:1&until=2026-01-01T00:00:00Z&q=a+deck&limit=3`),
      header(`${project}assets/${hash}`, "range", "bytes=2-5,-4"),
      header(`${project}stream`, "last-event-id", `${world.id}:2`),
      header("/me", "origin", world.url),
      header("/me", "authorization", `Bearer ${ADMIN_TOKEN}`),
    );
    const property = fc.asyncProperty(requests, async ({ path, headers }) => {
      const response = await fetch(`${world.url}/api/v1${path}`, {
        headers: { authorization: `Bearer ${ADMIN_TOKEN}`, ...headers },
      });
      await response.body?.cancel();
      expect(response.status).toBeLessThan(500);
    });
    await fc.assert(property, RUNS);
  }));

test("any file name stays one word of its header", () => {
  const property = fc.property(
    fc.string({ unit: "grapheme" }),
    fc.constantFrom("\r\n", '"', ";", "'"),
    (text, mark) => {
      const [, encoded] = attachmentHeader(text + mark).match(/^attachment; filename\*=UTF-8''([\w%.!~-]*)$/);
      expect(decodeURIComponent(encoded)).toBe((text + mark).replace(/[/\\]/g, "-"));
    },
  );
  fc.assert(property, RUNS);
});
