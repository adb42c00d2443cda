import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { slidesOf, slideWarnings } from "../../../../projections/render/deck/compose.ts";
import { layDeck } from "../../../../projections/render/deck/deck.ts";
import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { contrast } from "../../../../projections/render/design/color.ts";
import { extentOf } from "../../../../projections/render/design/shapes.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { encloses } from "../../../../projections/values/geometry.ts";
import { whenReady } from "../../../../projections/values/pending.ts";
import { sample } from "../../../support/making.ts";

const oak = { hash: "oak", width: 600, height: 800, title: "Oak", caption: "", names: ["oak", "oak tree.jpg"] };
const deckOf = (text) => slidesOf(text, "Untitled", [oak], [], {});
const titlesOf = (text) => deckOf(text).slides.map(({ title }) => title);

// The sample has a diagram, for which Mermaid must have loaded.
beforeAll(() => whenReady(() => deckOf(sample("decision-trees.md"))));

const textsIn = ({ shapes }) =>
  shapes.flatMap((shape) => shape.text ?? shape.rows?.flatMap(({ cells }) => cells) ?? []);
const wordsOn = (slide) =>
  textsIn(slide)
    .flatMap(({ paragraphs }) => paragraphs.map(({ runs }) => runs.map(({ text }) => text).join("")))
    .join(" ");

describe("an outline", () => {
  test("gets the layout that each slide's content calls for, with its notes", () => {
    const { slides } = layDeck(deckOf(sample("decision-trees.md")));
    expect(slides.map(({ layout }) => layout).join(" ")).toBe(
      "title bullets diagram columns bullets table chart code image bullets quote",
    );
    expect(slides.flatMap(({ problems }) => problems)).toEqual([]);
    expect(slides[1].notes).toBe("Stress that readability fades as the tree grows.\nGive the loan example.");
    expect(slides[9].notes).toBe("这一页用中文讲。");
    expect(wordsOn(slides[1])).toContain("A node is a Tree<T> & nothing more");
  });

  test("keeps its tick boxes", () => {
    const [, { shapes }] = layDeck(deckOf("# A\n## B\n- [x] **好。**的\n- [ ] Open")).slides;
    const { paragraphs } = shapes.at(-1).text;
    expect(paragraphs.map(({ marker }) => marker)).toEqual(["✓", "☐"]);
    expect(paragraphs[0].runs[0]).toEqual({ bold: true, text: "好。" });
  });

  test.each([
    ["Note: tax is extra.\n\n- one", "Note: tax is extra. one", ""],
    ["- one\n\nNote: go slowly", "one", "go slowly"],
    ["- one\n\nNote:\n1. a\n2. b", "one", "1. a\n2. b"],
    ["- one\n\nNotes: see [this](https://example.org/p)", "one", "see this (https://example.org/p)"],
    ["<!-- a --> Seen <!-- b -->\n\n- one <!-- c -->", "Seen one", "a\nb\nc"],
  ])("parts what is shown from what is said in %j", (text, shown, said) => {
    const [, slide] = layDeck(deckOf(`# A\n## B\n${text}`)).slides;
    expect([wordsOn(slide), slide.notes]).toEqual([`B ${shown}`, said]);
  });

  test("shows a picture that follows the notes", () => {
    expect(deckOf("# A\n## B\nNotes: Point at it.\n\n![](oak)").slides[1].pictures).toEqual([oak]);
  });

  test("has its subtitle above its byline", () => {
    expect(deckOf("---\nauthor: The studio\n---\n# Trees\nA lecture").slides[0].text).toBe("A lecture\n\nThe studio");
  });

  test.each([
    ["Windows line ends and a byte order mark", (text) => `\uFEFF${text.replaceAll("\n", "\r\n")}`],
    ["pasted bullets", (text) => text.replace(/^( *)- /gm, "$1• ")],
    ["no space after the hashes", (text) => text.replace(/^## /gm, "##")],
    ["no blank line after headings", (text) => text.replace(/^(#+ .*)\n\n/gm, "$1\n")],
    ["rules between slides", (text) => text.replace(/^## /gm, "---\n\n## ")],
  ])("reads the same with %s", (_name, change) => {
    const clean = sample("decision-trees.md");
    expect(layDeck(deckOf(change(clean)))).toEqual(layDeck(deckOf(clean)));
  });

  test.each([
    ["one nested list", "- Why\n  - a\n- How\n  - b", ["Untitled", "Why", "How"]],
    ["a list under each first-level heading", "# One\n- a\n- b\n# Two\n- c", ["Untitled", "One", "Two"]],
    ["parts with slides in them", "# Talk\n# Part\n## A\nx\n## B\ny", ["Talk", "Part", "A", "B"]],
    ["front matter", '---\ntitle: "Talk: one"\n---\n## A\nx', ["Talk: one", "A"]],
    ["slides between rules, from the first line on", "---\n# Talk\n\n---\n## A\nx", ["Talk", "A"]],
    ["only third-level headings", "### A\nx\n### B\ny", ["Untitled", "A", "B"]],
  ])("may be %s", (_name, text, titles) => expect(titlesOf(text)).toEqual(titles));

  test("is refused when it is empty or endless", () => {
    expect(() => deckOf(" \n")).toThrow("The outline is empty");
    expect(() => deckOf("## A\nx\n".repeat(400))).toThrow("at most 300 slides");
    expect(() => deckOf("x".repeat(200_000))).toThrow("at most 150000 characters");
  });
});

describe("overflow", () => {
  const items = (count, line) => Array.from({ length: count }, (_, index) => line(index + 1)).join("\n");

  test("is reported on a slide that has too much", () => {
    const slides = [
      {
        title: "Long",
        text: items(30, (n) => `- Point ${n} needs rather more than a few words to make`),
        pictures: [],
      },
    ];
    expect(slideWarnings({ title: "", style: {}, slides })).toEqual([
      [{ code: "clipped-text", detail: "The content overflows the slide." }],
    ]);
  });

  test("continues a numbered list's count, and repeats a table's headings", () => {
    const list = layDeck(
      deckOf(`## Steps\n${items(24, (n) => `${n}. Step ${n}, which takes a whole line to describe`)}`),
    ).slides.slice(1);
    expect(list.length).toBeGreaterThan(1);
    expect(list.flatMap((slide) => textsIn(slide)[1].paragraphs.map(({ marker }) => marker))).toEqual(
      Array.from({ length: 24 }, (_, index) => index + 1),
    );
    const table = layDeck(
      deckOf(`## Data\n| Name | Value |\n|-|-|\n${items(40, (n) => `| row${n} | ${n} |`)}`),
    ).slides.slice(1);
    expect(table.length).toBeGreaterThan(2);
    for (const slide of table) expect(wordsOn(slide)).toContain("Name Value");
  });

  test("is repaired in any outline: every slide fits, and no word is lost", () => {
    let next = 0;
    const words = (most) =>
      fc
        .integer({ min: 1, max: most })
        .chain((count) =>
          fc
            .constantFrom("w", "很长的中文", "Wide")
            .map((stem) => Array.from({ length: count }, () => `${stem}${next++}x`).join(" ")),
        );
    const block = fc.oneof(
      words(400),
      fc
        .array(fc.tuple(fc.nat(2), words(30)), { minLength: 1, maxLength: 25, size: "max" })
        .map((lines) => lines.map(([depth, text], index) => `${"  ".repeat(index && depth)}- ${text}`).join("\n")),
      fc
        .integer({ min: 1, max: 14 })
        .chain((width) =>
          fc
            .array(fc.array(words(3), { minLength: width, maxLength: width }), { minLength: 2, maxLength: 20 })
            .map(([head, ...rows]) =>
              [head, head.map(() => "-"), ...rows].map((row) => `| ${row.join(" | ")} |`).join("\n"),
            ),
        ),
      fc
        .array(words(8), { minLength: 1, maxLength: 50, size: "max" })
        .map((lines) => `\`\`\`\n${lines.join("\n")}\n\`\`\``),
      words(6).map((text) => `### ${text}`),
      fc.constant("![](oak)"),
    );
    let repaired = 0;
    fc.assert(
      fc.property(words(50), fc.array(block, { maxLength: 4 }), (title, blocks) => {
        const text = `# Cover\n\n## ${title}\n\n${blocks.join("\n\n")}`;
        const { slides } = layDeck(deckOf(text));
        expect(slides.flatMap(({ problems }) => problems)).toEqual([]);
        for (const { shapes } of slides) expect(encloses(SLIDE, extentOf(shapes))).toBe(true);
        const shown = slides.map(wordsOn).join(" ");
        expect(text.match(/\d+x/g).filter((word) => !shown.includes(word))).toEqual([]);
        if (slides.length > 2) repaired++;
      }),
      { seed: 5, numRuns: 40 },
    );
    expect(repaired).toBeGreaterThan(10);
  });
});

describe("a theme", () => {
  test("follows a brief in English or Chinese", () => {
    expect(themeOf({ brief: "dark, teal accent, serif headings" })).toMatchObject({
      dark: true,
      headings: { kind: "serif" },
    });
    expect(themeOf({ brief: "深色背景，橙色" })).toMatchObject({ dark: true, colors: { accent1: "#ea6a12" } });
    expect(themeOf({ brief: "light, not dark, accent #7c3aed" })).toMatchObject({
      dark: false,
      colors: { accent1: "#7c3aed" },
    });
  });

  test("keeps text legible whatever colours are asked for", () => {
    const hex = fc.integer({ min: 0, max: 0xffffff }).map((value) => `#${value.toString(16).padStart(6, "0")}`);
    fc.assert(
      fc.property(hex, hex, (background, accent) => {
        const { colors } = themeOf({ background, accent });
        for (const paint of ["ink", "muted", "accent1"])
          expect(contrast(colors[paint], colors.background)).toBeGreaterThanOrEqual(4.5);
      }),
      { seed: 5 },
    );
  });
});

test.each(["- ", ">"])("thousands of %j on one line still make a slide", (mark) => {
  expect(JSON.stringify(deckOf(`## A\n${mark.repeat(5_000)} the last words`))).toContain("the last words");
});
