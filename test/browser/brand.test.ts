import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { writePptx } from "../../server/creative/deck/pptx/write.ts";
import { resolveFont } from "../../server/creative/images/typefaces.ts";
import { studio } from "../support/browser.ts";
import { choose, create, link } from "../support/drafts.ts";
import { photo } from "../support/making.ts";

const DECK = [
  create("deck", { kind: "deck", title: "Plan", y: 320 }),
  create("slide", { kind: "slide", title: "Goals", text: "- Grow\n- Last", x: 460, y: 320 }),
  link("deck", "slide", "grouping"),
];

async function pick({ page }, open, name, buffer) {
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), open()]);
  await chooser.setFiles({ name, buffer: Buffer.from(buffer), mimeType: "application/octet-stream" });
}

test("a dropped presentation becomes a deck and a brand, which is edited and applied, and restyles a colleague's slide", async () => {
  const world = await studio(DECK);
  const [tab, colleague] = [await world.open(), await world.open()];
  const slides = [{ title: "Old", text: "- a", pictures: [] }];
  const company = await writePptx({ title: "Acme Ltd", style: { direction: "botanical" }, slides }, {});
  await pick(tab, () => tab.button("Add files").click(), "Acme.pptx", company);
  await tab.button("Both").click();
  await expect.poll(() => world.nodes().some(({ kind, title }) => kind === "slide" && title === "Old")).toBe(true);
  const brand = () => world.nodes().find(({ params }) => params?.brand);
  await expect.poll(brand).toMatchObject({ title: "Acme" });
  await tab.card(brand().id).locator(".brand-card").dblclick();
  await tab.dialog.getByRole("checkbox", { name: "Plan" }).check();
  await colleague.card("slide").locator("image").waitFor();

  await tab.button("Remove the template").click();
  await tab.dialog.getByLabel("Main colour", { exact: true }).fill("5B21B6");
  await tab.press("Enter");
  await colleague.card("slide").locator('[fill="#5b21b6"]').first().waitFor();
  const font = readFileSync(resolveFont("@fontsource-variable/geist/files/geist-latin-wght-normal.woff2"));
  await pick(tab, () => tab.button("Upload font files for headings").click(), "geist.woff2", font);
  const isLoaded = () => [...document.fonts].some(({ family, status }) => family === "Geist" && status === "loaded");
  await expect.poll(() => colleague.page.evaluate(isLoaded)).toBe(true);
  await pick(tab, () => tab.button("Upload a logo").click(), "logo.jpg", await photo({ width: 300, height: 100 }));
  await tab.button("Remove the logo").waitFor();
  expect(await tab.violations()).toEqual([]);
  await tab.dialog.getByLabel("Voice").fill("Plain and warm.");
  await tab.press("Escape");
  await expect.poll(brand).toMatchObject({ text: "Plain and warm.", outputs: { length: 2 } });
});

test("a typed brief becomes a further candidate, and one with no known word says so", async () => {
  const world = await studio([
    create("home", { kind: "page", title: "Home", text: "# Hello" }),
    create("night", { title: "Night", x: 600, params: { style: { direction: "noir" } } }),
    { type: "edge.created", data: { id: "styles", from: "night", to: "home", relation: "reference", role: "style" } },
    choose("night", "selected"),
  ]);
  const tab = await world.open();
  await tab.select("home");
  await tab.button("Open in the studio").click();
  const describe = async (words) => {
    await tab.dialog.getByLabel("Style brief").fill(words);
    await tab.press("Enter");
  };
  await describe("like my aunt's kitchen");
  await tab.dialog.getByText("No word of").waitFor();
  await describe("warm, teal accent");
  await tab.dialog.getByRole("button", { name: "warm, teal accent", pressed: true }).waitFor();
  await expect.poll(() => world.nodes().length).toBe(3);
  expect(world.nodes().find(({ id }) => id === "night").params).toEqual({ style: { direction: "noir" } });
});
