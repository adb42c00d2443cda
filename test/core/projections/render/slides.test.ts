import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { slideProblems, slidesOf } from "../../../../projections/render/deck/compose.ts";
import { layDeck } from "../../../../projections/render/deck/deck.ts";
import { SLIDE } from "../../../../projections/render/deck/masters.ts";
import { chartOf, readRows } from "../../../../projections/render/design/chart-data.ts";
import { contrast } from "../../../../projections/render/design/color.ts";
import { readFlowchart } from "../../../../projections/render/design/flowchart.ts";
import { extentOf } from "../../../../projections/render/design/shapes.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { encloses } from "../../../../projections/values/geometry.ts";
import { sample } from "../../../support/making.ts";

const oak = { hash: "oak", width: 600, height: 800, title: "Oak", caption: "", names: ["oak", "oak tree.jpg"] };
const deckOf = (text) => slidesOf(text, "Untitled", [oak], [], {});
const titlesOf = (text) => deckOf(text).slides.map(({ title }) => title);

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
    expect(slideProblems({ title: "", style: {}, slides })).toEqual([["The content overflows the slide."]]);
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

describe("figures", () => {
  test("a chart reads numbers with units, and semicolons for commas", () => {
    const chart = chartOf("bar", readRows("Year;Sales\n2024;$1,200.50\n2025;-$30\n2026;"));
    expect(chart).toMatchObject({
      prefix: "$",
      categories: ["2024", "2025", "2026"],
      series: [{ name: "Sales", values: [1200.5, -30, null] }],
    });
  });

  test.each([
    ["1,5", "1.200", [1.5, 1200]],
    ["1.200,50 €", "3,250 €", [1200.5, 3.25]],
    ["0,125", "1234,567", [0.125, 1234.567]],
    ["1,200", "1.250", [1200, 1.25]],
    ["1,200,000", "10,000.5", [1_200_000, 10_000.5]],
  ])("one number that shows a decimal comma sets it for the chart: %s and %s", (first, second, values) => {
    expect(chartOf("bar", readRows(`Year;Sales\n2024;${first}\n2025;${second}`)).series[0].values).toEqual(values);
  });

  test.each([
    ["Year;Sales\n2024;1,5\n2025;2.5", '"2.5" in the row "2025" is not a number'],
    ["Year;Sales\n2024;1,5\n2025;0.125", '"0.125" in the row "2025" is not a number'],
    ["Year;Sales\n2024;1,20,000", '"1,20,000" in the row "2024" is not a number'],
    ["Year,Sales\n2024,1,200\n2025,2", "more values than there are headings"],
    ["Year,Sales\n2024,5k\n2025,2M", "cannot mix the units k and M"],
  ])("a chart does not guess at %j", (csv, reason) => expect(() => chartOf("bar", readRows(csv))).toThrow(reason));

  test("a flowchart reads chains, labels and shapes", () => {
    const { boxes, arrows } = readFlowchart('graph LR; A["a (1); b"] -- yes --> B{问}-.->C & D');
    expect([...boxes.values()].map(({ text }) => text)).toEqual(["a (1); b", "问", "C", "D"]);
    expect(arrows).toMatchObject([{ from: "A", to: "B", text: "yes" }, { to: "C", dashed: true }, { to: "D" }]);
  });

  test("a flowchart reads labels without spaces, and skips whole comments", () => {
    const { arrows } = readFlowchart("graph LR\n%% one; two three\nA--no-->B-.maybe.->C---D");
    expect(arrows.map(({ to, text }) => `${to} ${text}`)).toEqual(["B no", "C maybe", "D "]);
  });

  test("an arrow that leads back goes round the one that leads on", () => {
    const [, { shapes }] = layDeck(deckOf("# A\n## B\n```mermaid\ngraph LR; A --> B; B -->|no| A\n```")).slides;
    const lines = shapes.filter(({ kind }) => kind === "line");
    expect(lines.map(({ points, joins }) => `${points.length} ${joins.map(({ side }) => side)}`).sort()).toEqual([
      "2 right,left",
      "4 bottom,bottom",
    ]);
  });

  test("one that cannot be read is shown as written, with the reason", () => {
    const [, slide] = layDeck(deckOf("## A\n```mermaid\ngraph TD\nA ~~ B\n```")).slides;
    expect(slide.layout).toBe("code");
    expect(slide.problems).toEqual([expect.stringContaining('"A ~~ B" cannot be read')]);
  });
});

test.each(["- ", ">"])("thousands of %j on one line still make a slide", (mark) => {
  expect(JSON.stringify(deckOf(`## A\n${mark.repeat(5_000)} the last words`))).toContain("the last words");
});
