import fc from "fast-check";
import { toBase64 } from "lib0/buffer";
import { expect, test } from "vitest";
import { textOf } from "../../../../projections/canvas/fold-nodes.ts";
import { LIMITS } from "../../../../schema/limits.ts";
import { attempt, commit, given } from "../../../support/canvas.ts";
import { create, remove, update } from "../../../support/drafts.ts";

const said = (canvas) => canvas.nodes.get("a").text;

/** A copy of node "a" as it is now. Each call changes the copy, and returns the draft for that change. */
function typist(canvas, clientID) {
  const text = textOf(canvas, canvas.nodes.get("a"));
  const doc = text.open();
  doc.clientID = clientID ?? doc.clientID;
  return (edit) => {
    const draft = { type: "text.edited", data: { id: "a", base: text.base } };
    doc.once("update", (bytes) => Object.assign(draft.data, { update: toBase64(bytes) }));
    doc.transact(() => edit(doc.getText("text"), doc));
    return draft;
  };
}

test("typing survives a replacement of the text that it had not seen", () => {
  const canvas = given(create("a", { text: "The red fox sleeps" }));
  const typed = typist(canvas)((text) => text.insert(8, "old "));

  commit(canvas, [update("a", { text: "A red fox wakes" })], { actor: "other" });
  commit(canvas, [typed]);

  expect(said(canvas)).toBe("A red old fox wakes");
});

test("replacing text gives exactly that text, whichever emoji stand side by side", () => {
  const text = fc.string({ unit: fc.constantFrom("😀", "😁", "🈀", "👩‍🎨", "a", "\n", "\ufeff", "画"), maxLength: 12 });

  fc.assert(
    fc.property(text, fc.array(text, { minLength: 1, maxLength: 4 }), (first, rest) => {
      const canvas = given(create("a", { text: first }));
      for (const next of rest) {
        commit(canvas, [update("a", { text: next })]);
        expect(textOf(canvas, canvas.nodes.get("a")).toString()).toBe(next);
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a replacement that has nothing in common with a long text is still exact", () => {
  const canvas = given(create("a", { text: "😀a".repeat(2_000) }), update("a", { text: "😁b".repeat(2_000) }));

  expect(textOf(canvas, canvas.nodes.get("a")).toString()).toBe("😁b".repeat(2_000));
});

test("a long text can take the place of an empty one, and the other way round", () => {
  const canvas = given(create("a"));

  for (const text of ["x".repeat(1_000), "", "y".repeat(1_000)]) {
    commit(canvas, [update("a", { text })]);
    expect(said(canvas)).toBe(text);
  }
});

test("an earlier version of a node keeps its text through hundreds of keystrokes", () => {
  const canvas = given(create("a"));
  const type = typist(canvas);
  const versions = Array.from({ length: 600 }, () =>
    commit(canvas, [type((text) => text.insert(text.length, "x"))]).nodes.get("a"),
  );

  expect([599, 10, 300, 256, 0].map((index) => versions[index].text.length)).toEqual([600, 11, 301, 257, 1]);
});

function afterUnsent(type, edit) {
  type((text) => text.insert(0, "unsent"));
  return type(edit);
}

const withData = (type, data) => ({
  type: "text.edited",
  data: { ...type((text) => text.insert(0, "x")).data, ...data },
});

test.each([
  ["a deletion of half an emoji", (type) => type((text) => text.delete(1, 1)), "invalid"],
  ["an insertion inside an emoji", (type) => type((text) => text.insert(1, "x")), "invalid"],
  ["an embed", (type) => type((text) => text.insertEmbed(0, { image: "x" })), "invalid"],
  ["formatting", (type) => type((text) => text.format(0, 2, { bold: true })), "invalid"],
  ["an attribute", (type) => type((text) => text.setAttribute("a", "b")), "invalid"],
  ["another root", (type) => type((_text, doc) => doc.getText("other").insert(0, "x")), "invalid"],
  ["bytes that are no update", (type) => withData(type, { update: "yMjI" }), "invalid"],
  ["another base", (type) => withData(type, { base: "other" }), "conflict"],
  ["an insertion after unsent edits", (type) => afterUnsent(type, (text) => text.insert(2, "x")), "conflict"],
  ["a deletion of unsent edits", (type) => afterUnsent(type, (text) => text.delete(0, 2)), "conflict"],
  ["too long a result", (type) => type((text) => text.insert(0, "x".repeat(LIMITS.textLength))), "too_large"],
])("%s is refused, and the text takes the next edit", (_name, draftWith, code) => {
  const canvas = given(create("a", { text: "😀😁" }));
  commit(canvas, [typist(canvas)((text) => text.insert(4, "!"))]);

  expect(attempt(canvas, [draftWith(typist(canvas))]).code).toBe(code);

  expect(said(commit(canvas, [typist(canvas)((text) => text.insert(2, "ok"))]))).toBe("😀ok😁!");
});

test("a Yjs client id belongs to its first user, and the first two to the server", () => {
  const canvas = given(create("a", { text: "seed" }));
  const typedAs = (client, actor) =>
    attempt(canvas, [typist(canvas, client)((text) => text.insert(0, "x"))], { actor });

  const outcomes = [
    typedAs(7, "first"),
    typedAs(7, "second"),
    typedAs(0, "first"),
    typedAs(1, "first"),
    typedAs(7, "first"),
  ];

  expect(outcomes.map(({ code }) => code)).toEqual([undefined, "forbidden", "forbidden", "forbidden", undefined]);
});

test("an edit to a node that was deleted and created again is a conflict", () => {
  const canvas = given(create("a", { text: "same" }));
  const typed = typist(canvas)((text) => text.insert(2, "x"));

  commit(canvas, [remove("a"), create("a", { text: "same" })]);

  expect(attempt(canvas, [typed]).code).toBe("conflict");
});
