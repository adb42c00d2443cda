import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import sharp from "sharp";
import { expect, test } from "vitest";
import { create, link } from "../support/drafts.ts";
import { run } from "../support/film.ts";
import { serveCreative } from "../support/making.ts";
import { answerOf } from "../support/python.ts";
import { press } from "../support/runs.ts";
import { scratchFolder } from "../support/server.ts";

/** python-pptx's own 4:3 template, with a tinted background and a band on its master, saved as a POTX. */
const COMPANY = `
import io, pptx, zipfile
deck = pptx.Presentation()
slide = deck.slides.add_slide(deck.slide_layouts[0])
band = slide.shapes.add_shape(5, 0, 6500000, deck.slide_width, 358000)
band.fill.solid(); band.fill.fore_color.theme_color = 6; band.fill.fore_color.brightness = -0.25
deck.slide_master.shapes._spTree.insert(2, band._element)
band._element.nvSpPr.cNvPr.set("id", "99")
ground = deck.slide_master.background.fill
ground.solid(); ground.fore_color.theme_color = 16
saved = io.BytesIO(); deck.save(saved)
with zipfile.ZipFile(saved) as given, zipfile.ZipFile(sys.argv[1], "w") as made:
    for name in given.namelist(): made.writestr(name, given.read(name).replace(b"presentation.main", b"template.main"))
answer = True`;

const DESCRIBE = `
import pptx
path = sys.argv[1]
${readFileSync(new URL("../support/pptx-faults.py", import.meta.url), "utf8")}
deck = pptx.Presentation(path)
inherits = lambda shape: len(shape._element.spPr) == 0
answer = {
    "faults": [fault for fault in faults if not fault.startswith(("ppt/theme", "ppt/slideMasters", "ppt/slideLayouts"))],
    "font": deck.slides[5].shapes.title.text_frame.paragraphs[0].runs[0].font.name,
    "layouts": len(deck.slide_layouts),
    "slides": [[s.slide_layout.name, s._element.get("showMasterSp"), *[p.text for p in s.placeholders if inherits(p)]] for s in deck.slides],
    "pictures": sum(shape.shape_type == 13 for s in deck.slides for shape in s.shapes),
}`;

const SLIDES = [
  ["", "# Plan\nFor next year"],
  ["Goals", "- Grow\n- Last"],
  ["Ways", "### Plant\nOaks\n### Keep\nElms"],
  ["Count", "```chart bar\nYear,Trees\n2026,5\n2027,8\n```"],
  ["", "<style>body { background: url(layout-figure) 0 0 / cover }</style><h1>On the artwork</h1>"],
  ["", "<h1>On its own</h1>"],
];

test("an export on a company's template fills its placeholders, and LibreOffice draws the artwork that previews show", async () => {
  const [world, folder] = [await serveCreative(), scratchFolder()];
  const [given, path] = [join(folder, "company.potx"), join(folder, "deck.pptx")];
  await answerOf(folder, COMPANY, given);
  await world.upload("file", "file", readFileSync(given), "company.potx");
  await world.put(
    create("deck", { kind: "deck", title: "Plan" }),
    ...SLIDES.flatMap(([title, text], index) => [
      create(`s${index}`, { kind: "slide", title, text }),
      link("deck", `s${index}`, "grouping"),
    ]),
  );
  const made = await press(world, "set_brand", { template: "file" });
  expect(made.warnings).toMatchObject([{ detail: expect.stringContaining("not 16:9") }]);
  const brand = await world.node(made.outputs[0]);
  expect(brand.params.brand).toMatchObject({ background: "#eeece1", body: { family: "Calibri" } });
  await press(world, "set_brand", { brand: brand.id, headings: "Acme Grotesk" });
  await press(world, "apply_brand", { work: "deck", brand: brand.id });
  writeFileSync(path, await world.export("pptx", "deck"));

  expect(await answerOf(folder, DESCRIBE, path)).toEqual({
    faults: [],
    layouts: 11,
    font: "Acme Grotesk",
    pictures: 0,
    slides: [
      ["Title Slide", null, "Plan", "For next year"],
      ["Title and Content", null, "Goals", "Grow\nLast", "Plan", "2"],
      ["Two Content", null, "Ways", "Plant\nOaks", "Keep\nElms", "Plan", "3"],
      ["Title Only", null, "Count", "Plan", "4"],
      ["Title Only", null],
      ["Title Only", "0"],
    ],
  });

  const profile = `-env:UserInstallation=${pathToFileURL(join(folder, "profile"))}`;
  await run("soffice", profile, "--headless", "--convert-to", "png", "--outdir", folder, path);
  const backdrop = await world.fileOf({ outputs: [brand.params.brand.template.layouts.cover.backdrop.hash] });
  const bottom = (picture) =>
    sharp(picture).resize(96, 54).extract({ left: 0, top: 44, width: 96, height: 10 }).removeAlpha().raw().toBuffer();
  const [drawn, shown] = [await bottom(join(folder, "deck.png")), await bottom(backdrop)];
  expect(Math.min(...shown)).toBeLessThan(80);
  expect(drawn.reduce((sum, value, index) => sum + Math.abs(value - shown[index]), 0) / drawn.length).toBeLessThan(8);
});
