import { expect, test } from "vitest";
import { emptyCanvas } from "../../../../projections/canvas/canvas.ts";
import { nameOf } from "../../../../projections/canvas/naming.ts";
import { thumbnailOf } from "../../../../projections/canvas/thumbnail.ts";
import { commit, given } from "../../../support/canvas.ts";
import { create, link } from "../../../support/drafts.ts";

test.each([
  [{ title: " Title ", text: "Text" }, "Title"],
  [{ text: "\n\n## A **bold** `plan`\r\nMore" }, "A bold plan"],
  [
    { text: "---\r\ntags: x\r\n---\r\n> - [x] See [the brief](https://example.com) and [[Notes]]" },
    "See the brief and Notes",
  ],
  [{ text: "<b>Loud</b> *and* ![clear](a.png)" }, "Loud and clear"],
  [{ text: "---\nAfter a rule" }, "After a rule"],
  [{ text: "-5 °C at dawn" }, "-5 °C at dawn"],
  [{ text: "**[A bold link](https://example.com)**" }, "A bold link"],
  [{ text: "#1 priority" }, "#1 priority"],
  [{ text: "2 * 3 < 7 and 9 > shots[0]" }, "2 * 3 < 7 and 9 > shots[0]"],
  [{ kind: "link", url: "https://example.com" }, "https://example.com"],
  [{ kind: "page", text: "<!doctype html><style>p{}</style>" }, "Untitled page"],
  [{ title: " ", text: "# " }, "Untitled text"],
  [{ text: "😀".repeat(500) }, `${"😀".repeat(79)}…`],
])("%j is named by what it says", (node, name) => {
  expect(nameOf({ kind: "text", ...node })).toBe(name);
});

test("a miniature has names, and lines between centres for all but groupings", () => {
  const size = { width: 100, height: 50 };
  const canvas = given(
    create("a", { ...size, text: "# First\nA long text" }),
    create("b", { ...size, x: 200 }),
    link("a", "b"),
    link("b", "a", "grouping"),
  );

  const { nodes, lines } = thumbnailOf(canvas);

  expect(nodes[0]).toEqual({ id: "a", kind: "text", x: 0, y: 0, ...size, name: "First" });
  expect(lines).toEqual([{ from: { x: 50, y: 25 }, to: { x: 250, y: 25 } }]);
});

test("a miniature of a large canvas keeps the largest nodes and a few pictures", () => {
  const [canvas, hash] = [emptyCanvas(), "a".repeat(64)];
  canvas.assets.set(hash, { hash });
  const image = (index) => create(`${index}`, { kind: "image", width: index, outputs: index < 380 ? [hash] : [] });

  const { nodes } = thumbnailOf(
    commit(
      canvas,
      Array.from({ length: 400 }, (_, index) => image(index)),
    ),
  );

  expect([nodes.length, nodes[0].id, nodes.at(-1).id]).toEqual([300, "399", "100"]);
  expect(nodes.filter(({ picture }) => picture === hash)).toHaveLength(16);
});
