import { readdirSync, readFileSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import * as Y from "yjs";
import { bodyIn, offsetOfDrawn } from "../../../../client/web/features/deck-studio/markdown-parts.ts";
import { notesIn } from "../../../../client/web/features/deck-studio/notes.ts";
import { replacement } from "../../../../client/web/features/frame/inside/plain-text.ts";
import { changeElement } from "../../../../client/web/features/frame/source/attributes.ts";
import { charactersOf } from "../../../../client/web/features/frame/source/characters.ts";
import { lastFirst, readMarkup, spliced } from "../../../../client/web/features/frame/source/markup.ts";
import { editText } from "../../../../client/web/features/frame/source/text-edits.ts";

const SLIDES = new URL("../../../fixtures/slides/", import.meta.url);
const slides = readdirSync(SLIDES)
  .filter((name) => name.endsWith(".html"))
  .map((name) => readFileSync(new URL(name, SLIDES), "utf8"));

const textOf = (markup, { node }) =>
  charactersOf(markup, node, false)
    .map(({ value }) => value)
    .join("");

/** Makes a gesture in the first element. `text` is what the frame showed, which by default is up to date. */
function edited(source, gesture) {
  const markup = readMarkup(source);
  const [element] = markup.elements;
  const whole = { type: "type", insert: "", text: textOf(markup, element), keepsSpaces: false, ...gesture };
  return spliced(source, editText(markup, element, whole).splices);
}

test("whatever is typed in any text of the test slides becomes exactly that text, and no markup", () => {
  const typed = fc.array(fc.constantFrom("<", "b>", "&", "amp;", "</p>", "<!--", '"', "é", "🌳", "x y"), {
    minLength: 1,
  });
  const property = fc.property(
    fc.constantFrom(...slides),
    fc.nat(),
    fc.nat(),
    fc.nat(8),
    typed,
    (source, pick, start, length, parts) => {
      const markup = readMarkup(source);
      const texts = markup.elements.filter(
        (each) =>
          /^(?:h\d|p|li|td|text)$/.test(each.node.tagName) && /^[^\u2028\u2029\ufffc]+$/.test(textOf(markup, each)),
      );
      fc.pre(texts.length > 0);
      const element = texts[pick % texts.length];
      const text = textOf(markup, element);
      const from = start % (text.length + 1);
      const [to, insert] = [Math.min(text.length, from + length), parts.join("")];
      const { splices } = editText(markup, element, { type: "type", text, from, to, insert, keepsSpaces: false });
      const after = readMarkup(spliced(source, splices));
      expect(after.elements.map(({ node }) => node.tagName)).toEqual(markup.elements.map(({ node }) => node.tagName));
      expect(textOf(after, after.elements[markup.elements.indexOf(element)])).toBe(
        text.slice(0, from) + insert + text.slice(to),
      );
      expect(splices.every((splice) => splice.from >= element.contentStart && splice.to <= element.contentEnd)).toBe(
        true,
      );
    },
  );
  fc.assert(property, { seed: 16, numRuns: 150 });
});

test.each([
  ["keeps tags that a deletion crosses", "<p>a<b>bc</b>d</p>", { from: 0, to: 2 }, "<p><b>c</b>d</p>"],
  ["deletes a reference whole", "<p>a&nbsp;b</p>", { from: 1, to: 2 }, "<p>ab</p>"],
  ["keeps a space that a line feed wrote", "<p>a\n  b\n</p>", { from: 2, to: 3 }, "<p>a \n</p>"],
  ["does not complete a bare <", "<p>a < 2</p>", { from: 3, to: 3, insert: "b" }, "<p>a &lt;b 2</p>"],
  ["does not complete a bare &", "<p>R&am</p>", { from: 4, to: 4, insert: "p;" }, "<p>R&amp;amp;</p>"],
  [
    "finds its place in a text that changed",
    "<p>Big old oak</p>",
    { text: "old oak", from: 3, to: 3, insert: "er" },
    "<p>Big older oak</p>",
  ],
  ["spares what another typed in its range", "<p>abXcd</p>", { text: "abcd", from: 1, to: 3 }, "<p>aXd</p>"],
  [
    "splits an item within bold",
    "<li id=a class=c>a<b>bc</b></li>",
    { type: "split", from: 2, to: 2 },
    "<li id=a class=c>a<b>b</b></li><li class=c><b>c</b></li>",
  ],
  [
    "makes the start of bold plain",
    "<p><strong>abc</strong></p>",
    { type: "format", tag: "b", from: 0, to: 1 },
    "<p>a<strong>bc</strong></p>",
  ],
])("an edit %s", (_, source, gesture, expected) => expect(edited(source, gesture)).toBe(expected));

test("one emoji replaces another whole", () => {
  expect(replacement("a😀", "a😁", 3)).toEqual({ from: 1, to: 3, insert: "😁" });
});

const styling = (source, style) => {
  const markup = readMarkup(source);
  return changeElement(markup, markup.elements[0], { style });
};

test.each([
  ["<img src=a />", '<img src=a style="left: 5px;" />'],
  [`<p title='a>b' style='font: 9px "a;left:1"'>`, `<p title='a>b' style='font: 9px "a;left:1"; left: 5px;'>`],
  ['<p style="margin-left:1px;left:2px;top:0">', '<p style="margin-left:1px;left: 5px;top:0">'],
  ["<p style=top:0>", '<p style="top:0; left: 5px;">'],
])("a declaration is set in %s, and the rest stays as written", (source, expected) => {
  expect(spliced(source, styling(source, { left: "5px" }))).toBe(expected);
});

test("two moves of one element at once merge into valid CSS", () => {
  const source = '<p style="left: 1px; top: 2px">';
  const [first, second] = [new Y.Doc(), new Y.Doc()];
  first.getText().insert(0, source);
  Y.applyUpdate(second, Y.encodeStateAsUpdate(first));
  for (const [doc, left] of [
    [first, "30px"],
    [second, "45px"],
  ])
    for (const { from, to, insert } of lastFirst(styling(source, { left }))) {
      doc.getText().delete(from, to - from);
      doc.getText().insert(from, insert);
    }
  Y.applyUpdate(first, Y.encodeStateAsUpdate(second));
  expect(first.getText().toString()).toMatch(/^<p style="(?:left: (?:30|45)px;){2} top: 2px">$/);
});

test.each([
  "- a",
  "- a\n\nNotes: old",
  "- a\n\n<!-- old -->",
  "```\nNotes: code\n```",
  "<div>a</div>",
  '<body><div>a</div>\n<aside class="notes">\n  <p>one</p>\n  <p>two</p>\n</aside></body>',
])("notes that are typed key by key onto %j read back the same", (source) => {
  let text = source;
  let expected = notesIn(text).text;
  for (const insert of "a <b> & \n\n--> z ") {
    text = spliced(text, notesIn(text).edit({ from: expected.length, to: expected.length, insert }));
    expected += insert;
    expect(notesIn(text).text).toBe(expected);
  }
  expect(text.slice(0, 3)).toBe(source.slice(0, 3));
});

test("a Markdown slide's body lies between its heading and its notes, and a click finds its place there", () => {
  const text = "# Title\n\n- A [**deep** root](https://example.com) grows\n\nNotes: x";
  const { from, to } = bodyIn(text, true);
  const body = text.slice(from, to);
  expect(body).toBe("- A [**deep** root](https://example.com) grows");
  expect(body.slice(offsetOfDrawn(body, "A deep root grows", 14))).toBe("ows");
});
