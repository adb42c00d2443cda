import { MessageType } from "@hocuspocus/server";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { ClientMessage } from "../../../../../schema/wire.ts";
import { comment, create } from "../../../../support/drafts.ts";
import { bareSocket, frame, hocuspocus } from "../../../../support/providers.ts";
import { serve } from "../../../../support/server.ts";
import { ANYONE, COMMENTER, callersOf, EDITOR, MEMBER, NOBODY } from "./callers.ts";

const {
  Sync,
  SyncReply,
  Awareness,
  Auth,
  Stateless,
  QueryAwareness,
  BroadcastStateless,
  CLOSE,
  SyncStatus,
  Ping,
  Pong,
} = MessageType;
const [STEP_1, STEP_2, UPDATE] = [0, 1, 2];
const OUTBOX = "/outbox/box";

function pushing(array, item) {
  const doc = new Y.Doc();
  doc.getArray(array).push([item]);
  return Y.encodeStateAsUpdate(doc);
}

const edit = (mark) => ({ id: mark, events: [create(mark)] });
const remark = (mark) => ({ id: mark, events: [comment(mark, "note")] });
const proposing = (proposal) => JSON.stringify({ type: "propose", proposals: [proposal] });
const everything = () => [STEP_1, Y.encodeStateVector(new Y.Doc())];
let awarenessId = 0;

/**
 * Every message, with for whom it has an effect: the sender gets the project's words, or `mark` reaches another member.
 * The last part of a row names the sender's outbox in place of the shared document.
 */
const MESSAGES = [
  ["reading", Sync, MEMBER, everything],
  ["reading without a reply", SyncReply, MEMBER, everything],
  ["reading from an outbox", Sync, NOBODY, everything, OUTBOX],
  ["writing to the shared document", Sync, NOBODY, (mark) => [UPDATE, pushing("events", create(mark))]],
  ["syncing writes to the shared document", SyncReply, NOBODY, (mark) => [STEP_2, pushing("events", create(mark))]],
  ["an edit in an outbox", Sync, EDITOR, (mark) => [UPDATE, pushing("proposals", edit(mark))], OUTBOX],
  ["a comment in an outbox", Sync, COMMENTER, (mark) => [UPDATE, pushing("proposals", remark(mark))], OUTBOX],
  ["an edit", Stateless, EDITOR, (mark) => [proposing(edit(mark))]],
  ["a comment", Stateless, COMMENTER, (mark) => [proposing(remark(mark))]],
  ["presence", Awareness, MEMBER, (mark) => [frame(1, ++awarenessId, 1, JSON.stringify({ tab: mark }))]],
  ["a broadcast", BroadcastStateless, NOBODY, (mark) => [mark]],
  ["another login, with no token", Auth, NOBODY, () => [0, ""]],
  ...Object.entries({ QueryAwareness, CLOSE, SyncStatus, Ping, Pong }).map(([name, type]) => [
    name,
    type,
    NOBODY,
    (mark) => [mark],
  ]),
];

test("every type of message has a row", () => {
  const types = Object.values(MessageType).filter((type) => type >= 0);
  expect(new Set(MESSAGES.map(([, type]) => type))).toEqual(new Set(types));
  expect([...ClientMessage.shape.type.values]).toEqual(["propose"]);
});

test.each([
  ["/sync", (name, token) => ["/sync", [frame(name, Auth, 0, token)], (...parts) => frame(name, ...parts)]],
  ["/yjs", (name, token) => [`/yjs/${name}?token=${token}`, [], frame]],
])("at %s, each message has an effect for those of its row only", async (_door, dial) => {
  const world = await serve({ lingerMs: 1_000 });
  const { id, tokens } = await callersOf(world);
  const witness = hocuspocus(world, { name: id });
  await witness.synced();
  let witnessed = "";
  witness.provider.configuration.websocketProvider.webSocket.on(
    "message",
    (bytes) => (witnessed += Buffer.from(bytes)),
  );
  const effects = [];

  for (const [name, type, allowed, partsOf, document = ""] of MESSAGES) {
    for (const caller of ANYONE) {
      const mark = `<${name} by ${caller}>`;
      const [path, login, framed] = dial(id + document, tokens[caller]);
      const { socket, closed, heard } = await bareSocket(world, path);
      const hasEffect = () => witnessed.includes(mark) || heard().includes("The project's words");
      for (const bytes of [...login, framed(type, ...partsOf(mark))]) socket.send(bytes);
      if (allowed.includes(caller)) await expect.poll(hasEffect, { message: mark }).toBe(true);
      // Frames are handled in order, so the message has been once this empty one has closed the socket.
      socket.send(new Uint8Array());
      await closed;
      effects.push({ mark, hasEffect, isAllowed: allowed.includes(caller), isShut: !MEMBER.includes(caller), heard });
    }
  }

  await world.propose([create("the end")], { project: id });
  await expect.poll(() => witnessed).toContain("the end");
  expect(effects.filter(({ hasEffect, isAllowed }) => hasEffect() !== isAllowed).map(({ mark }) => mark)).toEqual([]);
  const leaks = effects.filter(({ isShut, heard }) => isShut && /"user"|node\.created|receipts/.test(heard()));
  expect(leaks.map(({ mark }) => mark)).toEqual([]);
});
