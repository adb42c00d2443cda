import { expect, test } from "vitest";
import { layDeck } from "../../../../projections/render/deck/deck.ts";
import { drawDiagram } from "../../../../projections/render/design/diagram.ts";
import { extentOf } from "../../../../projections/render/design/shapes.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { encloses, padded } from "../../../../projections/values/geometry.ts";
import { whenReady } from "../../../../projections/values/pending.ts";

const BOX = { x: 40, y: 100, width: 800, height: 400 };
const draw = (source) => whenReady(() => drawDiagram(source, BOX, themeOf()));
const wordsOf = ({ text }) => text?.paragraphs.flatMap(({ runs }) => runs.map((run) => run.text)).join("");
const labelled = ({ shapes }) => Object.fromEntries(shapes.map((shape) => [wordsOf(shape), shape]));
const linesOf = ({ shapes }) => shapes.filter(({ kind }) => kind === "line");

test.each([
  ["TB", "y", 1],
  ["BT", "y", -1],
  ["LR", "x", 1],
  ["RL", "x", -1],
])("graph %s runs that way", async (direction, axis, sign) => {
  const { A, B } = labelled(await draw(`graph ${direction}; A --> B`));
  expect(Math.sign(B[axis] - A[axis])).toBe(sign);
});

test("boxes hold their text and keep their colours, and the others follow the theme", async () => {
  const source =
    'graph LR; A["f(x)"] --> B{问} --> C((Go))\nstyle A fill:#f96;\nclassDef hot fill:red,color:navy\nclass C hot';
  expect(labelled(await draw(source))).toMatchObject({
    "f(x)": { fill: "#ff9966" },
    问: { outline: "diamond", fill: "surface", stroke: "accent1" },
    Go: { outline: "ellipse", fill: "#ff0000", text: { paragraphs: [{ runs: [{ paint: "#000080" }] }] } },
  });
});

test("arrows are square connectors, glued to their boxes", async () => {
  const drawing = await draw("graph TD; A{Ripe} -->|yes| B; A -.->|no| C");
  const { Ripe, B, C } = labelled(drawing);
  expect(linesOf(drawing)).toMatchObject([
    { arrow: true, dash: undefined, joins: [{ key: Ripe.key }, { key: B.key, side: "top" }] },
    { arrow: true, dash: expect.any(Array), joins: [{ key: Ripe.key }, { key: C.key, side: "top" }] },
  ]);
});

test("A --x B is a line that ends in a cross", async () => {
  const drawing = await draw("graph LR; A --x B");
  expect(drawing.shapes.map(wordsOf).filter(Boolean)).toEqual(["A", "B"]);
  expect([linesOf(drawing).map(({ arrow }) => arrow), drawing.shapes.filter(({ path }) => path).length]).toEqual([
    [undefined],
    1,
  ]);
});

test.each([
  ["graph TD\nsubgraph Farm\nA[(Store)]\nend", ["Farm", "Store"]],
  ["sequenceDiagram\nAnn->>Shop: Order 3\nNote over Ann: Paid", ["Ann", "Shop", "Order 3", "Paid"]],
  ["classDiagram\nTree <|-- Apple\nTree : +grow()", ["Tree", "Apple", "+grow()"]],
  ["stateDiagram-v2\n[*] --> Bud\nBud --> Fruit: summer", ["Bud", "Fruit", "summer"]],
  ["erDiagram\nSHOP ||--o{ ORDER : takes", ["SHOP", "ORDER", "takes"]],
  ["gantt\ndateFormat YYYY-MM-DD\nsection Pick\nPears :2024-09-01, 10d", ["Pick", "Pears"]],
  ["mindmap\n root((Farm))\n  Trees", ["Farm", "Trees"]],
  ["timeline\n2020 : Planted", ["2020", "Planted"]],
  ["quadrantChart\ny-axis Sour --> Sweet\nApple: [0.3, 0.6]", ["Sour", "Sweet", "Apple"]],
])("%j is drawn as shapes inside its box", async (source, words) => {
  const { shapes, problems } = await draw(source);
  expect(shapes.map(wordsOf)).toEqual(expect.arrayContaining(words));
  expect([problems, encloses(padded(BOX, 2), extentOf(shapes))]).toEqual([[], true]);
});

test.each([
  ["graph TD\nA[f(x)] --> B", /line "A\[f\(x\)\] --> B" cannot be read.*put it in quotes/],
  ["A --> B", /cannot be read.*"graph LR"/],
  ["graph TD", /is empty/],
  [`graph TD\n${Array(40).fill("a").join(" & ")} --> ${Array(40).fill("b").join(" & ")}`, /edges/i],
])("case %# is shown as written, with the cause", async (source, cause) => {
  const slides = [{ title: "A", text: `\`\`\`mermaid\n${source}\n\`\`\``, pictures: [] }];
  const [{ layout, problems }] = (await whenReady(() => layDeck({ title: "", style: {}, slides }))).slides;
  expect([layout, problems]).toEqual(["code", [expect.stringMatching(cause)]]);
});

test("a diagram that is too large to read says so", async () => {
  const chain = Array.from({ length: 20 }, (_, index) => `step${index}`).join(" --> ");
  expect((await draw(`graph TD; ${chain}`)).problems).toEqual([expect.stringMatching(/only with text of \d points/)]);
});
