import { expect, test } from "vitest";
import { isDesigned } from "../../../../projections/render/deck/deck.ts";
import { slideDocument } from "../../../../projections/render/deck/document.ts";
import { toDesigned } from "../../../../projections/render/deck/to-designed.ts";
import { whenReady } from "../../../../projections/values/pending.ts";

const pictures = [{ hash: "ab", width: 4, height: 3, title: "", caption: "", names: ["n1", "a leaf.jpg"] }];
const documentOf = (text, deck = {}) =>
  slideDocument(
    { title: "", text, pictures },
    {
      deck: { title: "A <b> deck", style: {}, ...deck },
      number: 3,
      count: 9,
      fonts: [],
      addressOf: ({ hash }) => `https://app.example/${hash}?w=1`,
    },
  );

test("a block of HTML at the start makes a slide designed, and an inline tag does not", () => {
  const texts = ["<!-- a -->\n<section>", "<h1>A</h1>", "<b>Bold</b> words", "- <div>", "<!-- notes -->\nWords"];
  expect(texts.map((text) => isDesigned({ text }))).toEqual([true, true, false, false, false]);
});

test("pictures are found by id or file name, and the policy allows only those", () => {
  const { html, warnings } = documentOf(
    `<div style="background: url('a leaf.jpg')"><img src="n1"><img src="gone.png"></div>`,
  );
  expect(html.match(/https:\/\/app\.example\/ab\?w=1/g)).toHaveLength(2);
  expect(html).toContain("img-src data: blob: https://app.example/ab;");
  expect(warnings).toEqual([{ code: "missing-file", detail: 'No picture named "gone.png" is linked to the slide.' }]);
});

test("notes leave the slide, and the deck's title and CSS cannot become markup", () => {
  const { html, notes } = documentOf('<h1>A</h1><aside class="notes"><p>One</p><p>Two</p></aside>', {
    css: "</style><img id=x>",
  });
  expect(notes).toBe("One\nTwo");
  expect(html).not.toMatch(/Two|<\/style><img|<b>/);
  expect(html).toMatch(/data-slide-number="">3</);
});

test("a chart of an unknown type stays a table, with a warning", () => {
  const { html, warnings } = documentOf('<div><table data-chart="radar"><tr><td>Kept</td></tr></table></div>');
  expect(html).toContain("<td>Kept</td>");
  expect(warnings[0].detail).toContain('no chart type "radar"');
});

test("a Markdown slide becomes semantic HTML, unless it overflows", () => {
  const { text } = toDesigned({ title: "Why", text: "- One **a<b**\n  - Two\n\nNotes: Say so", pictures: [] }, {});
  expect(text).toMatch(/<h1.*>Why<\/h1>.*<li.*One <strong>a&lt;b<\/strong>.*<ul.*Two<\/li>.*<aside class="notes">/s);
  expect(() => toDesigned({ title: "", text: "- A line\n".repeat(90), pictures: [] }, {})).toThrow("overflows");
});

test("a designed slide draws a chart with its options, and a diagram, and warns of what they leave out", async () => {
  const { html, warnings } = await whenReady(() =>
    documentOf(`<section>
      <table data-chart="scatter" data-y-title="Yield"><tr><th>Farm<th>Rain<th>m<sup>3</sup><tr><td>Hill<td>2<td>9</table>
      <pre class="mermaid">graph BT; A[Seed] --> B[Tall<br>tree]</pre><pre class="mermaid">graph TD; A[f(x)]</pre>
    </section>`),
  );
  for (const word of ["Yield", "Rain", "Seed", "Tall", "tree"]) expect(html).toContain(`>${word}</tspan>`);
  expect(html).toContain("m³");
  expect(warnings.map(({ detail }) => detail)).toEqual([
    expect.stringContaining('"Farm"'),
    expect.stringContaining("f(x)"),
  ]);
});

test("a chart keeps its titles and values when its slide becomes a designed one", () => {
  const slide = {
    title: "A",
    text: '```chart stacked y-title="Crates"\nHarvest\nShop;A;B\nNorth;1,255;2,5\n```',
    pictures: [],
  };
  const { html, warnings } = documentOf(toDesigned(slide, {}).text);
  for (const word of ["Harvest", "Crates", "Shop", "1.255"]) expect(html).toContain(`>${word}</tspan>`);
  expect(warnings).toEqual([]);
});
