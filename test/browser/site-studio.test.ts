import { expect, test } from "vitest";
import { siteSource } from "../../projections/render/site/site.ts";
import { studio } from "../support/browser.ts";
import { photo, serveCreative } from "../support/making.ts";
import { press } from "../support/runs.ts";
import { filesFrom, skillExample } from "../support/sites.ts";

async function siteOf(files) {
  const world = await studio([], serveCreative);
  await world.upload("tide", "image", await photo({ width: 1800, height: 1200 }), "tide.jpg");
  await world.upload("library", "file", Buffer.from('globalThis.word = "Loaded"'), "library.js");
  await press(world, "edit_site", { title: "Low Water", files });
  const canvas = await world.canvas();
  const home = [...canvas.nodes.values()].find(({ params }) => params?.file === "index.html");
  const site = siteSource(canvas, home);
  const ids = Object.fromEntries([...site.pages, ...site.files].map(({ id, file, path }) => [file ?? path, id]));
  async function enter(terms) {
    const tab = await world.open(terms);
    await tab.select(home.id);
    await tab.press("Shift+S");
    await tab.button("Phone").click();
    const frame = tab.page.frameLocator(".site-stage iframe");
    async function typeIn(selector, key, text) {
      await frame.locator(selector).click();
      await frame.locator("[contenteditable=true]:focus").waitFor();
      await tab.press(key);
      await tab.page.keyboard.type(text);
    }
    return { ...tab, frame, typeIn };
  }
  return { world, home, enter, text: (path) => world.watcher.confirmed.nodes.get(ids[path])?.text };
}

test("two people type on a page and in its footer, and one comments on an element", async () => {
  const { world, enter, text } = await siteOf(skillExample());
  const [ann, bob] = [await enter({ name: "Ann" }), await enter({ name: "Bob" })];
  const before = text("index.html");
  await Promise.all([ann.typeIn("h1", "Control+End", " & far"), bob.typeIn("h1", "Control+Home", "In ")]);
  const typed = before.replace("The hour the sea is out", "In The hour the sea is out &amp; far");
  await expect.poll(() => text("index.html")).toBe(typed);
  await bob.frame.getByText("is out & far").waitFor();

  await ann.typeIn("footer a:last-child", "End", " of page");
  await expect.poll(() => text("footer.html")).toContain('<a href="#">Top of page</a>');
  await ann.press("Control+z");
  await expect.poll(() => text("footer.html")).toContain('<a href="#">Top</a>');
  expect(text("index.html")).toBe(typed);

  await bob.frame.locator("h2").click();
  await bob.button("Comment on this").click();
  await bob.page.locator(".studio-side textarea").fill("Larger");
  await bob.press("Enter");
  await expect
    .poll(() => [...world.watcher.confirmed.comments.values()][0]?.pin.spot)
    .toMatchObject({ selector: "#why>:nth-child(1)", quote: "Twice a day, new ground" });
});

test("a swapped picture takes over its sources, link and shape, and text beside a formula can be typed in", async () => {
  const page = (name, height, alt) =>
    `<a href="${name}"><picture><source srcset="${name}"><img src="${name}" width="300" height="${height}" alt="${alt}"></picture></a><p>At $d^2$ it</p>`;
  const { world, enter, text } = await siteOf(filesFrom({ "index.html": page("tide.jpg", 200, "The flats") }));
  await world.upload("mast", "image", await photo({ width: 400, height: 600 }), "mast.jpg", { title: "Mast.jpg" });
  const tab = await enter();
  const isUpright = () => tab.frame.locator("img").evaluate((image) => image.naturalHeight > image.naturalWidth);
  await tab.frame.locator("img").click();
  await tab.button("Swap the picture").click();
  await tab.button("Mast.jpg").click();
  await expect.poll(() => text("index.html")).toBe(page("mast", 450, "Mast"));
  await expect.poll(isUpright).toBe(true);
  await tab.press("Control+z");
  await expect.poll(() => text("index.html")).toBe(page("tide.jpg", 200, "The flats"));

  await tab.frame.locator("p svg").waitFor();
  await tab.typeIn("p", "Control+End", " fades");
  await expect.poll(() => text("index.html")).toContain("<p>At $d^2$ it fades</p>");
});

test("a click on Markdown text puts the caret in its source", async () => {
  const { enter, text } = await siteOf(filesFrom({ "index.html": "# Ebb\n\nSand **and** sky.\n\nWind." }));
  const tab = await enter();
  await tab.frame.getByText("Sand and sky.").click();
  await tab.page.locator(".cm-content:focus").waitFor();
  await tab.page.keyboard.type(" Salt.");
  await expect.poll(() => text("index.html")).toBe("# Ebb\n\nSand **and** sky. Salt.\n\nWind.");
  await tab.frame.getByText("Sand and sky. Salt.").waitFor();
});

test("a site's fonts, pictures, libraries and scripts work in the preview and in a publication", async () => {
  const { world, home, enter } = await siteOf(
    filesFrom({
      "style.css": '@import "more/type.css";',
      "more/type.css": "h1 { font-family: Lora }",
      "head.html": '<script src="library.js"></script>',
      "words.js": 'export const mark = "!"',
      "site.js": `localStorage.setItem("word", word); import("./words.js").then(({ mark }) => {
        document.querySelector("h1").textContent = localStorage.getItem("word") + mark });`,
      "index.html": '<h1>Waiting</h1><img src="tide.jpg" width="200">',
    }),
  );
  const tab = await enter();
  async function works(page) {
    await page.getByText("Loaded!").waitFor();
    const loaded = () => [
      document.images[0].naturalWidth > 0,
      [...document.fonts].some(({ status }) => status === "loaded"),
    ];
    await expect.poll(() => page.locator("h1").evaluate(loaded)).toEqual([true, true]);
  }
  await tab.dialog.getByRole("button", { name: "Preview" }).click();
  await works(tab.frame);
  for (const comments of [false, true]) {
    await tab.page.goto((await world.admin.publications.create(world.id, { node: home.id, comments })).url);
    await works(comments ? tab.page.frameLocator(".site-frame") : tab.page);
  }
});
