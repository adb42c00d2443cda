import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { getDocumentProxy } from "unpdf";
import { expect, test } from "vitest";
import { BODY, FOOTER, TITLE } from "../../projections/render/deck/masters.ts";
import { create } from "../support/drafts.ts";
import { run } from "../support/film.ts";
import { photo, sample, serveCreative } from "../support/making.ts";
import { answerOf } from "../support/python.ts";
import { scratchFolder } from "../support/server.ts";

const DESCRIBE = `
import io, openpyxl, pptx
def describe(slide):
    charts = [shape.chart for shape in slide.shapes if shape.has_chart]
    workbook = lambda chart: openpyxl.load_workbook(io.BytesIO(chart.part.chart_workbook.xlsx_part.blob))
    return {
        "title": slide.shapes.title.text,
        "layout": slide.slide_layout.name,
        "body": [[p.level, p.text] for s in slide.placeholders if s.placeholder_format.idx == 1 for p in s.text_frame.paragraphs],
        "tables": [[[cell.text for cell in row.cells] for row in s.table.rows] for s in slide.shapes if s.has_table],
        "charts": [{"series": {s.name: s.values for s in c.plots[0].series}, "sheet": list(workbook(c).active.values)} for c in charts],
        "pictures": [s.image.size for s in slide.shapes if s.shape_type == 13],
        "notes": slide.notes_slide.notes_text_frame.text if slide.has_notes_slide else None,
    }
answer = [describe(slide) for slide in pptx.Presentation(sys.argv[1]).slides]`;

async function exported(text, request = "Go") {
  const world = await serveCreative();
  await world.put(create("outline", { text }));
  await world.upload("oak", "image", await photo({ width: 600, height: 800, turned: true }), "oak tree.jpg");
  await world.follow("outline-to-deck", ["outline"], { request });
  const folder = scratchFolder();
  writeFileSync(join(folder, "deck.pptx"), await world.export("pptx"));
  return { world, folder, path: join(folder, "deck.pptx") };
}

const convert = (path, format, folder) =>
  run(
    "soffice",
    `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`,
    "--headless",
    "--convert-to",
    format,
    "--outdir",
    folder,
    path,
  );

test("python-pptx finds titles, levels, a table, a chart with its workbook, a picture and notes", async () => {
  const { path, folder } = await exported(sample("decision-trees.md"));
  const slides = await answerOf(folder, DESCRIBE, path);
  expect(slides).toHaveLength(11);
  expect(slides[0]).toMatchObject({ layout: "Title Slide", notes: "Ask who has played twenty questions." });
  expect(slides[1].body.map(([level]) => level)).toEqual([0, 0, 1, 1, 2, 0, 0]);
  expect(slides[3].layout).toBe("Two Content");
  expect(slides[5].tables[0][1]).toEqual(["Outlook", "3", "0.247", "Best first split, by a wide margin"]);
  expect(slides[6].charts[0].series.Test).toEqual([70, 78, 85, 81, 76]);
  expect(slides[6].charts[0].sheet.slice(0, 2)).toEqual([
    ["Depth", "Training", "Test"],
    ["1", 71, 70],
  ]);
  expect(slides[8].pictures).toEqual([[600, 800]]);
  expect(slides[9].title).toMatch(/^决策树的优点与局限/);
});

test("LibreOffice draws every word of a crowded deck within the margins, with serif headings too", async () => {
  const lines = (count, line) => Array.from({ length: count }, (_, index) => line(`w${index}x`)).join("\n");
  const text = [
    "# Crowded",
    "## We reached more people than planned in every region except the north, where storms closed the coast road for eleven days\n- So",
    `## ${"A title that goes on and on ".repeat(5)}\n${lines(30, (word) => `- List${word} has WIDE WORDS and enough others to wrap round onto a second line of the slide, or nearly so`)}`,
    `## 中文\n${lines(14, (word) => `- Han${word} ${"决策树通过不断提问来划分样本，".repeat(5)}`)}`,
    `## Table\n| A | B | C |\n|-|-|-|\n${lines(30, (word) => `| Row${word} | ${"A long cell that wraps. ".repeat(5)} | 1 |`)}`,
    `## Code\n\`\`\`js\n${lines(50, (word) => `const code${word} = compute(first, second);`)}\n\`\`\``,
  ].join("\n\n");
  const { path, folder } = await exported(text, "Serif headings");
  await convert(path, "pdf", folder);
  const pdf = await getDocumentProxy(new Uint8Array(readFileSync(join(folder, "deck.pdf"))));
  let drawn = "";
  for (let number = 2; number <= pdf.numPages; number++) {
    const { items } = await (await pdf.getPage(number)).getTextContent();
    for (const { str, width, height, transform } of items.filter(
      (item) => item.str.trim() && Math.round(item.height) > 11,
    )) {
      drawn += str;
      expect(540 - transform[5], str).toBeLessThan(FOOTER.y);
      expect(540 - transform[5] - 0.75 * height, str).toBeGreaterThan(TITLE.y);
      // Chinese punctuation may hang into the margin.
      expect(transform[4] + width, str).toBeLessThan(BODY.x + BODY.width + height + 1);
    }
  }
  expect(text.match(/[A-Za-z]+w\d+x/g).filter((word) => !drawn.includes(word))).toEqual([]);
});

test("a PDF that LibreOffice wrote reads back with its headings, bullets and Chinese", async () => {
  const { world, path, folder } = await exported(sample("decision-trees.md"));
  await convert(path, "pdf", folder);
  await world.upload("pdf", "file", readFileSync(join(folder, "deck.pdf")), "deck.pdf");
  const { text } = await world.make("read_document", { file: "pdf" });
  expect(text).toMatch(/^#+ Why trees\?$/m);
  expect(text).toMatch(/^- They need little preparation of the data$/m);
  expect(text).toContain("决策树的优点与局限");
});

const FIGURES = `
import pptx
def describe(shape):
    if not shape.has_chart:
        return shape.text_frame.text if shape.has_text_frame else len(shape._element.xpath(".//a:stCxn | .//a:endCxn"))
    chart = shape.chart
    titles = [axis.axis_title.text_frame.text for axis in (chart.category_axis, chart.value_axis)]
    return [chart.chart_type.name, *titles, list(chart.plots[0].series[1].values)]
answer = [[describe(shape) for shape in slide.shapes if not shape.is_placeholder] for slide in pptx.Presentation(sys.argv[1]).slides]`;

test("python-pptx finds native charts with axis titles, and a flowchart's boxes with glued connectors", async () => {
  const types = { scatter: "XY_SCATTER", area: "AREA", stacked: "COLUMN_STACKED", "stacked area": "AREA_STACKED" };
  const charts = Object.keys(types).map((type) => `chart ${type} y-title=Crates\nWeek,A,B\n1,5,950\n3,6,1.2k`);
  const fences = [...charts, "mermaid\ngraph BT; A{Ripe} --> B[Pick] & C[Wait]"];
  const { path, folder } = await exported(
    `# Figures\n${fences.map((fence) => `## A\n\`\`\`${fence}\n\`\`\`\n`).join("")}`,
  );
  expect((await answerOf(folder, FIGURES, path)).slice(1)).toEqual([
    ...Object.values(types).map((type) => [[type, "Week", "Crates", [950, 1200]]]),
    [2, 2, "Ripe", "Pick", "Wait"],
  ]);
});
