import { toHtml } from "hast-util-to-html";
import { expect, test } from "vitest";
import { slideDocument } from "../../../../projections/render/deck/document.ts";
import { parseMarkdown, writeMarkdown } from "../../../../projections/render/design/markdown.ts";
import { typesetFormula } from "../../../../projections/render/design/math.ts";
import { splitFormulas } from "../../../../projections/render/design/math-syntax.ts";
import { paragraphsOf } from "../../../../projections/render/design/prose.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { htmlOf } from "../../../../projections/render/site/blocks.ts";
import { equationXml } from "../../../../server/creative/deck/pptx/equation.ts";
import { writePptx } from "../../../../server/creative/deck/pptx/write.ts";
import { unzipped } from "../../../support/making.ts";

const formulasIn = (text) =>
  paragraphsOf(parseMarkdown(text)).flatMap(({ runs }) => runs.flatMap(({ formula }) => formula?.tex ?? []));

test.each([
  ["$5 and $10", []],
  ["$5-$10, or 5$ and 10$", []],
  ["$HOME/$USER", []],
  ["\\$x\\$", []],
  ["$$$ for dinner", []],
  ["the $n$th of $a_i * b_i$", ["n", "a_i * b_i"]],
  ["$5 buys $x^2$", ["x^2"]],
  ["so $$a = b$$ holds", ["a = b"]],
])("Markdown and HTML find the same formulas in %s, also after it is written back", (text, expected) => {
  expect(formulasIn(text)).toEqual(expected);
  expect(formulasIn(writeMarkdown(parseMarkdown(text)))).toEqual(expected);
  expect(splitFormulas(text).flatMap((part) => part.tex ?? [])).toEqual(expected);
});

test("a display formula may span lines, and an unclosed one swallows nothing", () => {
  expect(formulasIn("$$\na\n- b\n=\nc\n$$")).toEqual(["a - b = c"]);
  expect(parseMarkdown("$$\n\n# Next").map(({ type }) => type)).toEqual(["paragraph", "heading"]);
  expect(parseMarkdown("```\n$$\na\n$$\n```")[0].value).toBe("$$\na\n$$");
  expect(writeMarkdown(parseMarkdown("$5 and $10"))).toBe("$5 and $10");
});

test("letters of any alphabet are typeset, and TeX can add no link", () => {
  const drawn = (tex) => toHtml(typesetFormula({ tex, display: false }).svg);
  expect(drawn("\\mathbb{R} \\mathcal{L} \\mathfrak{g}").match(/<path/g)).toHaveLength(3);
  expect(drawn("\\text{é Ж 树}")).toContain("树");
  expect(drawn('\\mmlToken{mi}[href="javascript:x"]{a}')).not.toMatch(/<a| href=/);
});

test.each([
  ["\\frac{a}{b}", /<m:f>.*<m:num>.*>a<.*<m:den>.*>b</],
  ["\\sum_{k=1}^K p_k = 1", /<m:nary>.*∑.*<m:e><m:sSub>.*<\/m:nary>.*>=</],
  ["\\sqrt[3]{x}", /<m:deg>.*>3<.*<m:e>.*>x</],
  ["\\hat{y}", /<m:acc>.*\u0302/],
  ["\\begin{pmatrix} a & b \\\\ c & d \\end{pmatrix}", /<m:begChr m:val="\("\/>.*<m:m>.*(<m:mr>.*){2}/],
  ["\\mathbb{R}", /<m:scr m:val="double-struck"\/>/],
])("%s is native Office Math", (tex, structure) => {
  expect(equationXml({ tex, display: true }, 2000, "ink").markup).toMatch(structure);
});

test("a Markdown slide exports equations, scripts and a valid link with no browser", async () => {
  const text = "- H<sub>2</sub>O and m<sup>2</sup> [cost](https://example.com/100%) $5 and $10\n\n$$e^{i\\pi} = -1$$";
  const parts = unzipped(
    await writePptx({ title: "A", style: {}, slides: [{ title: "On $x$", text, pictures: [] }] }, {}),
  );
  const slide = `${parts["ppt/slides/slide1.xml"]}`;
  expect(slide.match(/<m:oMath>/g)).toHaveLength(2);
  expect(slide.match(/<mc:Fallback><p:sp>.*?<p:pic>/g)).toHaveLength(2);
  expect(slide).toMatch(/baseline="-25000".*>2<.*baseline="30000".*>2<.*\$5 and \$10/);
  expect(`${parts["ppt/slides/_rels/slide1.xml.rels"]}`).toContain('Target="https://example.com/100%25"');
});

test("a site typesets formulas and keeps scripts", () => {
  const html = toHtml(htmlOf(parseMarkdown("CO<sub>2</sub> is $x$"), [], { theme: themeOf(), pages: [] }));
  expect(html).toMatch(/^<p>CO<sub>2<\/sub> is <svg [^>]*aria-label="x"/);
});

test.each(["Bad $\\nope{x}$", "<div>Bad $\\nope{x}$</div>"])(
  "TeX that cannot be read stays, with a warning: %s",
  (text) => {
    const context = { deck: { title: "", style: {} }, number: 1, count: 1, fonts: [], addressOf: () => "" };
    const { html, warnings } = slideDocument({ title: "", text, pictures: [] }, context);
    expect(html).toContain("\\nope{x}");
    expect(warnings).toEqual([{ code: "approximated", detail: expect.stringContaining("Undefined control sequence") }]);
  },
);
