import fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { jsonPieces } from "../../../events/json-chunks.ts";
import { emptyCanvas } from "../../../projections/canvas/canvas.ts";
import { fromColumns, toColumns } from "../../../projections/canvas/node-columns.ts";
import { openWindow } from "../../../projections/canvas/window.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { parseProposal } from "../../../schema/proposal.ts";
import { pushEvents } from "../../../server/transport/sync/push-events.ts";
import { attempt, given } from "../../support/canvas.ts";
import { create, move, update } from "../../support/drafts.ts";
import { randomEdits } from "../../support/random-edits.ts";

test("nodes come back from their columns as the same JSON, in the same order of keys", () => {
  for (let seed = 1; seed <= 100; seed++) {
    const made = create("made", { prompt: "A fox", status: "failed", making: { tool: "paint" }, x: 0.5 });
    const [canvas, random] = [seed % 2 ? given(made) : emptyCanvas(), randomEdits(seed)];
    for (let count = 0; count < 40; count++) attempt(canvas, [random.draft(canvas)], { actor: random.pick([..."xy"]) });
    const nodes = [...canvas.nodes.values()];

    const back = fromColumns(JSON.parse(JSON.stringify(toColumns(nodes))));

    expect(JSON.stringify(back), `seed ${seed}`).toBe(JSON.stringify(nodes));
  }
});

test("JSON in pieces is the JSON that one call would write", () => {
  const value = fc.oneof(fc.jsonValue(), fc.array(fc.jsonValue({ maxDepth: 2 })), fc.constant(undefined));
  const record = fc.dictionary(fc.oneof(fc.string(), fc.constantFrom("__proto__", "[", "]")), value);

  fc.assert(
    fc.property(record, fc.constantFrom("", "\t"), (record, indent) => {
      expect([...jsonPieces(record, indent)].join("")).toBe(JSON.stringify(record, null, indent));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a long list comes in pieces of bounded length", () => {
  const lengths = Array.from(jsonPieces({ list: Array(20_000).fill("x".repeat(100)) }), ({ length }) => length);

  expect(Math.max(...lengths)).toBeLessThan(250_000);
  expect(lengths.length).toBeLessThan(50);
});

test("events are pushed as the very bytes that Yjs would write", () => {
  const text = fc.oneof(fc.string({ unit: "grapheme" }), fc.string({ minLength: 120, maxLength: 135 }));
  const commit = fc.array(fc.dictionary(text, fc.oneof(text, fc.jsonValue())), { maxLength: 4 });
  const updatesBy = (push, seq, commits) => {
    const [doc, updates] = [new Y.Doc(), []];
    const array = openWindow(doc, 7, seq);
    doc.clientID = 7;
    doc.on("update", (update) => updates.push(update));
    for (const events of commits) doc.transact((transaction) => push(transaction, array, events));
    return [updates, array.toArray()];
  };

  fc.assert(
    fc.property(fc.nat(3), fc.array(commit, { maxLength: 4 }), (seq, generated) => {
      const commits = JSON.parse(JSON.stringify(generated)).map((events) => events.map((data) => ({ data })));
      const byYjs = updatesBy((_, array, events) => array.push(events), seq, commits);
      expect(updatesBy(pushEvents, seq, commits)).toEqual(byYjs);
    }),
    { seed: 1, numRuns: 200 },
  );
});

test("a parsed proposal is what its JSON says, and shares nothing with its input", () => {
  const params = { sizes: [1] };
  const drafts = [
    move("a", -0, 1),
    update("a", { readAt: -0 }),
    update("a", { title: undefined }),
    update("a", { params }),
  ];
  const inputs = drafts.flatMap((draft) =>
    [{}, { basedOn: -0 }, { intent: undefined }].map((rest) => ({ id: "p", events: [draft], ...rest })),
  );
  const expected = JSON.parse(JSON.stringify(inputs));

  const parsed = inputs.map((input) => parseProposal(input));
  params.sizes.push(2);
  drafts[0].data.y = 2;

  expect(parsed).toStrictEqual(expected);
});

test("a flat proposal is measured by its escapes too", () => {
  const text = "\u0001".repeat(LIMITS.proposalBytes / 12 + 1);

  expect(parseProposal({ id: "p", events: [create("a", { text })] })).toMatchObject({ id: "p" });
  expect(parseProposal({ id: "p", events: [create("a", { text }), create("b", { text })] }).code).toBe("too_large");
});
