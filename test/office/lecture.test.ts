import { readFileSync } from "node:fs";
import { afterAll, expect, test } from "vitest";
import { WarmBrowser } from "../../server/creative/browser/browser.ts";
import { pagesOf } from "../../server/creative/deck/designed/documents.ts";
import { SlideViewer } from "../../server/creative/deck/designed/slide-page.ts";
import { lectureDrafts } from "../../server/demo/sample/lecture.ts";
import { exportDeck, officePages } from "../support/designed.ts";
import { serveCreative } from "../support/making.ts";
import { press } from "../support/runs.ts";
import { scratchFolder } from "../support/server.ts";

const browser = new WarmBrowser(process.env);
afterAll(() => browser.close());
const job = { browser, paths: {} };

const deckOf = (texts, more = {}) => ({
  title: "Deck",
  style: {},
  slides: texts.map((text, index) => ({ id: `s${index}`, title: "", text, pictures: [] })),
  ...more,
});

const evaluated = (texts, script) =>
  SlideViewer.open(job, texts.length, async (viewer) => {
    const results = [];
    for (const { html } of pagesOf(deckOf(texts)))
      results.push((await viewer.visit(html, (page) => page.evaluate(script))).result);
    return results;
  });

test("the sample's lecture and the skill's examples pass verify with no warnings", async () => {
  const skill = readFileSync(
    new URL("../../server/creative/deck/skills/deck-building/SKILL.md", import.meta.url),
    "utf8",
  );
  const [css, ...examples] = Array.from(skill.matchAll(/^```(?:css|html)\n(.*?)^```/gms), ([, text]) => text);
  expect(examples).toHaveLength(3);
  const world = await serveCreative();
  await world.put(...(await lectureDrafts(await world.canvas(), { x: 0, y: 0 })));
  await press(world, "edit_deck", { title: "Examples", css, slides: examples.map((text) => ({ text })) });
  const nodes = [...(await world.canvas()).nodes.values()];
  expect(nodes.filter(({ kind }) => kind === "slide")).toHaveLength(13);
  const decks = nodes.filter(({ kind }) => kind === "deck").map(({ id }) => id);
  const { feedback, warnings = [] } = await press(world, "verify", { nodes: decks });
  expect([feedback, warnings]).toMatchObject([[{ verdict: "pass" }, { verdict: "pass" }], []]);
});

test("a section fills the slide if it stands alone and has no height of its own", async () => {
  const texts = [
    '<style>p { top: 0 }</style><section>A</section><aside class="notes">B</aside>',
    '<section style="height: 300px">A</section>',
    '<h1>A</h1><section style="line-height: 40px">B</section>',
  ];
  expect(await evaluated(texts, 'document.querySelector("section").offsetHeight')).toEqual([720, 300, 40]);
});

test("rules for the author's SVG leave charts and formulas as they are", async () => {
  const slide = `<div>$\\frac{a}{b}$</div><table data-chart="line"><tr><th>X<th>A<th>B<tr><td>One<td>1<td>2<tr><td>Two<td>3<td>4</table>`;
  const css =
    "<style>svg text { text-anchor: end; font: 40px serif } text, rect, path { fill: red; stroke: blue }</style>";
  const looks = `Array.from(document.querySelectorAll("svg :is(text, rect, path)"), (element) => {
    const { fill, stroke } = getComputedStyle(element);
    return [fill, stroke, element.getBBox().x, element.getBBox().width];
  })`;
  const [plain, styled] = await evaluated([slide, css + slide], looks);
  expect(new Set(plain.map(([fill]) => fill)).size).toBeGreaterThan(2);
  expect(styled).toEqual(plain);
});

test("a warning about the deck's footer says how to reach it", async () => {
  const { warnings } = await exportDeck(deckOf(['<section style="background: #555"></section>']), job);
  expect(warnings[0]).toMatchObject({ code: "low-contrast", detail: expect.stringContaining(".deck-footer") });
});

test("in a substitute for the brand's font, labels stay whole and simple formulas flow with their words", async () => {
  const deck = deckOf(
    [
      `<svg width="600" height="80"><text x="20" y="50" font-weight="700">versicolor</text></svg>
       <table><tr><th style="padding: 0 30px">virginica</th></tr></table>
       <p>With $n$ rows it costs $2 + k$ steps</p><p>Half is $\\frac{1}{2}$</p>`,
      "With $m$ rows it costs $3 + j$ steps",
    ],
    { style: { brand: { headings: { family: "Lora" }, body: { family: "DM Sans" } } } },
  );
  const [designed, markdown] = await officePages((await exportDeck(deck, job)).bytes, scratchFolder());
  for (const words of ["versicolor", "virginica", "With n rows it costs 2 + k steps"])
    expect(designed.text).toContain(words);
  expect(designed.text).not.toMatch(/Half is\s+1\s*2/);
  expect(markdown.text).toContain("With m rows it costs 3 + j");
});
