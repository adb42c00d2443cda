import { readFileSync } from "node:fs";
import { zipSync } from "fflate";
import { expect, test } from "vitest";
import { brandOf } from "../../../../projections/canvas/brand.ts";
import { deckSource, layDeck } from "../../../../projections/render/deck/deck.ts";
import { BODY } from "../../../../projections/render/deck/masters.ts";
import { extentOf } from "../../../../projections/render/design/shapes.ts";
import { styleProblems } from "../../../../projections/render/design/style-problems.ts";
import { themeOf } from "../../../../projections/render/design/theme.ts";
import { Direction } from "../../../../schema/theme.ts";
import { listNodes } from "../../../../server/agents/tools/canvas/listing.ts";
import { writePptx } from "../../../../server/creative/deck/pptx/write.ts";
import { resolveFont } from "../../../../server/creative/images/typefaces.ts";
import { create, link, update } from "../../../support/drafts.ts";
import { photo, pixel, serveCreative, unzipped } from "../../../support/making.ts";
import { press } from "../../../support/runs.ts";

const fontFile = (weight) =>
  readFileSync(resolveFont(`@fontsource/cousine/files/cousine-latin-${weight}-normal.woff2`));
const slide = (title, text) => ({ title, text, pictures: [] });

async function withDeck(params) {
  const world = await serveCreative();
  await world.put(
    create("deck", { kind: "deck", title: "Plan", params }),
    create("slide", { kind: "slide", title: "Goals", text: "- Grow\n- Last" }),
    link("deck", "slide", "grouping"),
    create("home", { kind: "page", title: "Home", text: "# Hello" }),
  );
  return world;
}

test("a brand's colours, font files, logo and footer reach a deck and a site, and follow a change", async () => {
  const world = await withDeck();
  await world.upload("logo", "image", await photo({ width: 300, height: 100 }));
  await world.upload("regular", "file", fontFile(400));
  await world.upload("bold", "file", fontFile(700));
  const voice = "Plain and warm. ".repeat(20);
  const fields = { name: "Acme", voice, accents: ["#5b21b6", "#ffc000"], logo: "logo", footer: "Acme & Co" };
  const brand = await world.make("set_brand", { ...fields, headings: "Lora", body: ["regular", "bold"] });
  // Clients that know no brands get a kind that they know.
  expect(brand).toMatchObject({ kind: "text", text: voice, outputs: { length: 3 } });
  expect(brand.params.brand.body).toMatchObject({ kind: "mono", files: [{ weight: "400" }, { weight: "700" }] });
  expect(listNodes(await world.canvas(), [brand], 9_000).nodes[0].text).toBe(voice);
  for (const work of ["deck", "home"]) await press(world, "apply_brand", { work, brand: brand.id });
  await press(world, "set_brand", { brand: brand.id, background: "#fffbeb" });

  const reply = await world.admin.export(world.id, { format: "pptx", node: "deck" });
  expect(reply.headers.get("pentimento-warnings")).toMatch(/Lora.{1,3} only where it is installed/);
  const deck = unzipped(new Uint8Array(await reply.arrayBuffer()));
  expect(`${deck["ppt/theme/theme1.xml"]}`).toMatch(/FFFBEB.*5B21B6.*FFC000.*typeface="Lora" pitchFamily="18"/);
  expect(`${deck["ppt/slides/slide1.xml"]}`).toContain("Acme &amp; Co");
  expect(`${deck["ppt/slideLayouts/slideLayout3.xml"]}`).toContain('descr="Logo"');

  const site = unzipped(await world.export("site", "home"));
  const used = [...`${site["theme.css"]}${site["index.html"]}`.matchAll(/"((?:fonts|pictures)\/[^"]+)"/g)].map(
    ([, path]) => path,
  );
  expect(used.filter((path) => !site[path])).toEqual([]);
  expect(used).toEqual(
    expect.arrayContaining(["fonts/lora-latin-wght-normal.woff2", expect.stringMatching(/^pictures/)]),
  );
  expect(used.some((path) => site[path].equals(fontFile(700)))).toBe(true);
  expect(`${site["index.html"]}`).toContain("Acme &#x26; Co");

  const canvas = await world.canvas();
  await world.put(create("next", { kind: "deck" }), link("deck", "next", "lineage"));
  expect(brandOf(await world.canvas(), await world.node("next")).node.id).toBe(brand.id);
  expect(deckSource(canvas, canvas.nodes.get("slide")).style.brand.background).toBe("#fffbeb");
  await press(world, "apply_brand", { work: "next", brand: null });
  expect(brandOf(await world.canvas(), await world.node("next"))).toBeUndefined();
});

test("a template's masters are used, its slides are left behind, and a damaged file is refused by name", async () => {
  const world = await withDeck();
  const style = { direction: "signal", accent: "#006644" };
  const company = await writePptx(
    { title: "Secret", footer: "Acme", style, slides: [slide("Secret", "- a\n\nNotes: Secret")] },
    {},
  );
  await world.upload("file", "file", company, "Acme.pptx");
  const brand = await world.make("set_brand", { template: "file" });
  expect(brand).toMatchObject({ title: "Acme", params: { brand: { footer: "Acme", background: "#fffdf8" } } });
  const { accents, template } = brand.params.brand;
  expect(accents[0]).toBe("#006644");
  expect(await pixel(await world.fileOf({ outputs: [template.layouts.content.backdrop.hash] }), 0.1, 0.01)).toEqual([
    0, 102, 68,
  ]);

  await world.put(create("outline", { text: "# Plan\n## Goals\n- Grow" }));
  const { made } = await world.follow("outline-to-deck", ["outline", brand.id]);
  expect(
    brandOf(
      await world.canvas(),
      made.find(({ kind }) => kind === "deck"),
    ).node.id,
  ).toBe(brand.id);
  await press(world, "apply_brand", { work: "deck", brand: brand.id });
  const files = unzipped(await world.export("pptx", "deck"));
  expect(`${files["ppt/slideLayouts/slideLayout3.xml"]}`).toContain('sz="3400"');
  expect(`${files["ppt/slides/slide1.xml"]}`).toMatch(/<p:ph type="title"\/>.{0,30}<p:spPr\/>/);
  const stored = unzipped(await world.fileOf({ outputs: [template.file] }));
  expect([files, stored].flatMap(Object.values).filter((part) => part.includes("Secret"))).toEqual([]);

  const { "ppt/slideMasters/slideMaster1.xml": master, ...rest } = unzipped(company);
  const damaged = {
    "not a whole zip": company.slice(0, 2_000),
    "slideMaster1.xml is missing": zipSync(rest),
    "not valid XML": zipSync({ ...rest, "ppt/slideMasters/slideMaster1.xml": master.subarray(0, 700) }),
  };
  for (const [index, [cause, bytes]] of Object.entries(damaged).entries()) {
    await world.upload(`bad${index}`, "file", bytes);
    await expect(world.make("set_brand", { template: `bad${index}` })).rejects.toThrow(cause);
  }
  await expect(world.make("set_brand", { body: ["file"] })).rejects.toThrow('"Acme.pptx" cannot be read as a font');
});

test("a bad field of a style or a brand is named, and the others still apply", async () => {
  const world = await withDeck({ style: { direction: "noir", mood: "calm" } });
  const read = async () => {
    const [canvas, deck] = [await world.canvas(), await world.node("deck")];
    return [themeOf(deckSource(canvas, deck).style).direction, ...styleProblems(canvas, deck)];
  };
  expect(await read()).toEqual(["noir", expect.stringContaining('"mood" is ignored')]);
  await world.put(update("deck", { params: { style: { brief: "like my aunt's kitchen" } } }));
  expect(await read()).toEqual(["paper", expect.stringContaining("No word of")]);
  const brand = {
    direction: "signal",
    headings: { family: "x'}body{" },
    logo: { hash: "0".repeat(64), width: 1, height: 1 },
  };
  await world.put(create("brand", { params: { brand } }), link("brand", "deck", "reference"));
  expect(await read()).toEqual([
    "signal",
    expect.stringContaining('"headings"'),
    expect.stringContaining("not in this project"),
  ]);
});

test.each(Direction.options)(
  "in %s, three short points span most of the slide, and a cover's link can be seen",
  (direction) => {
    const slides = [
      slide("Points", "- One\n- Two\n- Three"),
      { ...slide("Cover", "[Us](https://example.com)"), layout: "title" },
    ];
    const [points, cover] = layDeck({ title: "", style: { direction }, slides }).slides;
    const body = points.shapes.filter(({ placeholder }) => placeholder !== "title");
    expect(body.at(-1).text.height).toBeGreaterThan(BODY.height * 0.66);
    expect(extentOf(body).y + extentOf(body).height).toBeLessThanOrEqual(BODY.y + BODY.height);
    expect(cover.shapes.at(-1).text.paragraphs[0].runs[0].paint).toBe(cover.shapes.at(-1).text.paint);
  },
);
