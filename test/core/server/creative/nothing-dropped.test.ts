import fc from "fast-check";
import { strFromU8, unzipSync } from "fflate";
import { expect, test } from "vitest";
import { slidesOf } from "../../../../projections/render/deck/compose.ts";
import { whenReady } from "../../../../projections/values/pending.ts";
import { pagesOf } from "../../../../server/creative/deck/designed/documents.ts";
import { writePptx } from "../../../../server/creative/deck/pptx/write.ts";

/** In these parts of an outline, each `W` becomes a word and each `N` a number that occurs nowhere else. */
const fence = (info, body) => `\`\`\`${info}\n${body}\n\`\`\``;
const PARTS = [
  "## W N",
  "## W $x^{N}$",
  "### W",
  "---",
  "W **W** *W* `W` ~~W~~ [W](https://example.com) costs $N and $N.",
  "W<sup>N</sup> W<sub>N</sub> W<br>W",
  "- W\n  - W N\n- [x] W",
  "1. W\n2. W\n\n   W",
  "- W\n".repeat(18),
  "> W N\n>\n> W",
  "W $\\frac{N}{N} + \\text{W}$ W",
  "$$\\sum_{i=N}^{N} \\sqrt[N]{N} \\begin{pmatrix} N & N \\end{pmatrix}$$",
  "$$\\underbrace{N}_{\\text{W}} \\overset{N}{=} \\begin{cases} N & \\text{W} \\end{cases}$$",
  "$\\nosuch{N}$",
  "![W](missing.png)",
  "Notes: W N",
  "<!-- W -->",
  "| W | W |\n|-|-|\n| W | N |\n| $N^2$ | W |",
  `| W | W |\n|-|-|\n${"| W | N |\n".repeat(14)}`,
  fence("js", "const W = N;"),
  ...["bar", "line", "area", "pie", "stacked", "radar"].map((type) => fence(`chart ${type}`, "W,W\nW,N\nW,N")),
  fence("chart scatter", "W,W,W\nN,N,N\nN,N,N"),
  fence("chart scatter", "W,W,W\nW,N,N\nW,N,N"),
  fence('chart stacked area x-title="W" y-title="W"', "W\nW\nW,W,W\nW,N,N\nW,N,N\nTotal,N,N\nSource: W"),
  fence('chart pie x-title="W" y-title="W"', "W\nW,W\nW,N"),
  fence("chart", "W,N\nW,N"),
  fence("chart", "W,W,W\nW,N,W\nW,N,W"),
  fence("chart", "W,W,W\nnorth,old,N\nnorth,new,N\nsouth,old,N"),
  fence("chart", "W,W\nW,N\nW,W"),
  `- W\n\n  ${fence("chart bar", "W,W\nW,N").replaceAll("\n", "\n  ")}`,
  fence("mermaid", "graph BT\nsubgraph s [W]\na[W N] --x|W| b{W}\nend\nb -. W .-> c[(W<br>W)]"),
  fence("mermaid", "---\ntitle: W\n---\ngraph LR; a[W] --> b[W]"),
  fence("mermaid", "sequenceDiagram\nW->>W: W N\nloop W\nW-->>W: W\nend"),
  fence("mermaid", 'pie title W\n"W": N\n"W": N'),
  fence("mermaid", "graph TD\na[W(N)]"),
];

function filled(parts) {
  const tokens = [];
  const text = ["# W", ...parts].join("\n\n").replace(/\b[WN]\b/g, (kind) => {
    const letters = [...`${tokens.length}`].map((digit) => "abcdefghij"[digit]).join("");
    tokens.push(kind === "W" ? `q${letters}z` : `${70_001 + tokens.length}`);
    return tokens.at(-1);
  });
  return { text, tokens };
}

/** The text of every slide, note and chart, and of the charts' workbooks. Pictures of equations do not count. */
function textIn(zip) {
  return Object.entries(unzipSync(zip))
    .map(([path, bytes]) => {
      if (path.endsWith(".xlsx")) return textIn(bytes);
      if (!/(?:slide|chart|sheet)\d+\.xml$/i.test(path)) return "";
      return strFromU8(bytes)
        .replace(/<mc:Fallback>.*?<\/mc:Fallback>/gs, "")
        .replace(/<[^>]*>/g, " ");
    })
    .join(" ")
    .normalize("NFKC");
}

test("each word and number of an outline is in its slides and its PPTX, or is named in a warning", async () => {
  const property = fc.asyncProperty(
    fc.array(fc.constantFrom(...PARTS), { minLength: 1, maxLength: 8 }),
    async (parts) => {
      const { text, tokens } = filled(parts);
      const deck = await whenReady(() => slidesOf(text, "Untitled", [], [], {}));
      const written = JSON.stringify(deck.slides).normalize("NFKC");
      const warnings = (await whenReady(() => pagesOf(deck, true))).flatMap((page) => page.warnings);
      const shown = textIn(await writePptx(deck, {})) + JSON.stringify(warnings);
      expect(
        tokens.filter((token) => !written.includes(token) || !shown.includes(token)),
        text,
      ).toEqual([]);
    },
  );
  const examples = PARTS.map((part) => [["## W", part]]);
  await fc.assert(property, { seed: 16, examples, numRuns: PARTS.length + Number(process.env.RUNS ?? 40) });
});
