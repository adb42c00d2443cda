import sharp from "sharp";
import { expect, test } from "vitest";
import { slidesIn } from "../../../../projections/render/deck/members.ts";
import { choose, create, link, update } from "../../../support/drafts.ts";
import { photo, pixel, sample, serveCreative, unzipped } from "../../../support/making.ts";
import { press } from "../../../support/runs.ts";

const slidesOf = (files) =>
  Object.keys(files)
    .filter((path) => /^ppt\/slides\/[^/]+$/.test(path))
    .map((path) => `${files[path]}`);
const titlesIn = async (world, deck) => slidesIn(await world.canvas(), deck).map(({ node }) => node.title);

async function lecture(more) {
  const world = await serveCreative();
  await world.put(create("outline", { text: sample("decision-trees.md") }));
  await world.upload("oak", "image", await photo({ width: 600, height: 800, turned: true }), "Oak Tree.jpg");
  const run = await world.follow("outline-to-deck", ["outline"], more);
  return { world, run, deck: run.made.find(({ kind }) => kind === "deck") };
}

test("outline-to-deck runs without a model, says so, and leaves a trajectory", async () => {
  const { world, run, deck } = await lecture();
  expect(run.status).toBe("succeeded");
  expect(run.reply).toMatch(/11 slides\. No model was used\.\s+It passed its checks/);
  expect(deck).toMatchObject({
    status: "ready",
    title: expect.stringMatching(/^Decision trees/),
    provenance: { tool: "build_deck", run: run.id },
  });
  expect(run.made.filter(({ kind }) => kind === "slide")).toHaveLength(11);
  const rows = (await (await world.admin.trajectory(world.id, { run: run.id })).text())
    .trim()
    .split("\n")
    .map(JSON.parse);
  expect(rows.map(({ action }) => action.tool)).toEqual(["check_pictures", "build_deck", "verify", "reply"]);
});

test("the PPTX has text, a native table and chart, notes, and the photo upright", async () => {
  const { world, deck } = await lecture({ request: "Dark, with an orange accent" });
  const files = unzipped(await world.export("pptx", deck.id));
  const slides = slidesOf(files);
  expect(slides).toHaveLength(11);
  expect(slides[1]).toContain("<a:t>Tree&lt;T&gt;</a:t>");
  expect(slides[5]).toContain("<a:tbl>");
  expect(`${files["ppt/charts/chart1.xml"]}`).toContain("<c:lineChart>");
  expect(`${files["ppt/notesSlides/notesSlide1.xml"]}`).toContain("twenty questions");
  expect(`${files["ppt/theme/theme1.xml"]}`).toContain('<a:accent1><a:srgbClr val="EA6A12"/>');
  const picture = files["ppt/media/image1.jpeg"];
  expect(await sharp(picture).metadata()).toMatchObject({ width: 600, height: 800 });
  expect((await pixel(picture, 0.5, 0.02))[2]).toBeGreaterThan((await pixel(picture, 0.5, 0.98))[2] + 100);
});

test("a changed outline rebuilds only its changed slide, and keeps edits to the others", async () => {
  const { world, run, deck } = await lecture();
  const edited = run.made.find(({ title }) => title === "Remember");
  await world.put(
    update(edited.id, { title: "Keep this" }),
    update("outline", { text: sample("decision-trees.md").replace("Why trees?", "Why bother?") }),
  );
  const { made } = await world.follow("rebuild-stale");
  expect(made.map(({ kind, title }) => [kind, title])).toEqual([
    ["deck", deck.title],
    ["slide", "Why bother?"],
  ]);
  expect(await titlesIn(world, made[0].id)).toEqual(expect.arrayContaining(["Why bother?", "Keep this"]));
  expect(await titlesIn(world, deck.id)).toContain("Why trees?");
});

test("a rebuild keeps a slide that was edited and then split", async () => {
  const world = await serveCreative();
  const outline = "# Talk\n## Full\n- a\n## Pause\n## Pause\n## End";
  await world.put(create("outline", { text: outline }));
  const { made } = await world.follow("outline-to-deck", ["outline"]);
  const text = "- A point that needs rather more than a few words\n".repeat(20);
  await world.put(update(made.find(({ title }) => title === "Full").id, { text }));
  await press(world, "fit_slides", { work: made[0].id });
  await world.put(update("outline", { text: outline.replace("Pause\n## End", "Thanks") }));
  const [deck] = (await world.follow("rebuild-stale")).made;
  expect(await titlesIn(world, deck.id)).toEqual(["Talk", "Full (1/2)", "Full (2/2)", "Pause", "Thanks"]);
});

test("an outline finds pictures whose names have spaces and brackets", async () => {
  const world = await serveCreative();
  await world.upload("one", "image", await photo(), "my photo.jpg");
  await world.upload("two", "image", await photo({ hue: 20 }), "photo (1).jpg");
  await world.put(create("outline", { text: "# A\n## B\n![](my photo.jpg)\n## C\n![](<photo (1).jpg>)" }));
  await world.follow("outline-to-deck", ["outline"]);
  expect(slidesOf(unzipped(await world.export("pptx"))).filter((slide) => slide.includes("<p:pic>"))).toHaveLength(2);
});

test("an overfull slide is found, exported whole, and repaired in its place", async () => {
  const world = await serveCreative();
  const text = Array.from(
    { length: 20 },
    (_, index) => `- Point ${index}, which needs rather more than a few words`,
  ).join("\n");
  await world.put(
    create("deck", { kind: "deck" }),
    create("full", { kind: "slide", title: "Full", text }),
    create("end", { kind: "slide", title: "End" }),
    link("full", "deck"),
    link("end", "deck"),
  );
  expect((await press(world, "verify", { nodes: ["deck"] })).feedback).toMatchObject([
    { verdict: "fail", text: '"Full" (full): The content overflows the slide.' },
  ]);
  expect(slidesOf(unzipped(await world.export("pptx"))).join()).toContain("Point 19");

  await press(world, "fit_slides", { work: "deck" });
  expect(await titlesIn(world, "deck")).toEqual(["Full (1/2)", "Full (2/2)", "End"]);
  expect((await world.node("full")).text).toBe(text);
  expect((await press(world, "verify", { nodes: ["deck"] })).feedback).toMatchObject([{ verdict: "pass" }]);
});

test("selecting a proposed style restyles the deck, and makes its exported file stale", async () => {
  const { world, deck } = await lecture();
  const { outputs: styles } = await press(world, "propose_styles", { work: deck.id });
  const file = await world.make("export_file", { work: deck.id });
  await world.put(choose(styles[2]));
  expect((await world.plan()).redo).toMatchObject([{ node: file.id, usd: 0 }]);
  const { made } = await world.follow("rebuild-stale");
  expect(`${unzipped(await world.fileOf(made[0]))["ppt/theme/theme1.xml"]}`).toContain('name="noir"');
});

test("a damaged picture is marked as failed, and the deck is made without it", async () => {
  const world = await serveCreative();
  await world.upload("bad", "image", (await photo()).subarray(0, 2_000), "bad.jpg");
  await world.upload("notes", "file", Buffer.from("# Talk\r\n## One\r\n- a \u0007bell\r\n"), "talk.md");
  const run = await world.follow("outline-to-deck", ["notes", "bad"]);
  expect(run.reply).toContain('Left out: The picture "bad.jpg" cannot be processed');
  expect(await world.node("bad")).toMatchObject({ status: "failed", error: expect.stringContaining("bad.jpg") });
  expect(slidesOf(unzipped(await world.export("pptx")))[1]).toContain("<a:t>a bell</a:t>");
});

test("with no model, a request finds its template or is told that there is none", async () => {
  const world = await serveCreative();
  await world.put(create("outline", { text: "# A\n## B\n- c" }), create("empty"));
  expect(await world.follow(undefined, ["outline"], { request: "Make slides of this" })).toMatchObject({
    driver: "outline-to-deck",
    status: "succeeded",
  });
  await expect(world.follow(undefined, ["outline"], { request: "Write a poem" })).rejects.toThrow(
    /No model is configured/,
  );
  expect((await world.follow("outline-to-deck")).reason).toContain("Select the note or the file");
  expect((await world.follow("outline-to-deck", ["empty"])).made).toMatchObject([
    { status: "failed", error: expect.stringContaining("The outline is empty") },
  ]);
});

test("an export names what is wrong with the node that it is given", async () => {
  const world = await serveCreative();
  await world.put(
    create("note"),
    create("deck", { kind: "deck", title: "Bare" }),
    create("film", { kind: "video", status: "planned" }),
  );
  await expect(world.export("pptx", "gone")).rejects.toMatchObject({ code: "not_found" });
  await expect(world.export("pptx", "note")).rejects.toThrow("not a deck or a slide");
  await expect(world.export("pptx", "deck")).rejects.toThrow("has no slides");
  await expect(world.export("site")).rejects.toThrow("no page to export");
  await expect(world.export("mp4", "film")).rejects.toThrow("has no film yet");
});
