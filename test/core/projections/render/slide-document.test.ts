import { expect, test } from "vitest";
import { isDesigned } from "../../../../projections/render/deck/deck.ts";
import { slideDocument } from "../../../../projections/render/deck/document.ts";
import { toDesigned } from "../../../../projections/render/deck/to-designed.ts";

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
