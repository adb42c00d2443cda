import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import sharp from "sharp";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../server/platform/programs.ts";
import { create } from "../support/drafts.ts";
import { html, photo, pixel, serveCreative, standIn, unzipped } from "../support/making.ts";
import { press } from "../support/runs.ts";
import { scratchFolder } from "../support/server.ts";

test("an unzipped gallery works offline: it fades in on scrolling, opens photos, and fits a phone", async () => {
  const world = await serveCreative();
  const ids = Array.from({ length: 9 }, (_, index) => `photo${index}`);
  const sizes = [{}, { width: 600, height: 900, turned: true }, { width: 2400, height: 500 }];
  for (const [index, id] of ids.entries())
    await world.upload(id, "image", await photo({ hue: index * 40, ...sizes[index % 3] }), id, {
      text: `View ${index}`,
    });
  await world.follow("photos-to-gallery", ids, {
    input: { title: "Donaudampfschifffahrtsgesellschaftskapitänsfotografien 多瑙河" },
  });
  const folder = scratchFolder();
  for (const [path, bytes] of Object.entries(unzipped(await world.export("site")))) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), bytes);
  }

  const browser = await chromium.launch({ executablePath: findProgram("Chromium", process.env) });
  onTestFinished(() => browser.close());
  const page = await browser.newPage({ offline: true, viewport: { width: 390, height: 700 } });
  const faults = [];
  page.on("pageerror", (error) => faults.push(error)).on("requestfailed", (request) => faults.push(request.url()));
  await page.goto(pathToFileURL(join(folder, "index.html")).href);
  const last = page.locator("figure").last();
  const styleOf = (locator, name) => locator.evaluate((element, name) => getComputedStyle(element)[name], name);
  expect(await styleOf(last, "opacity")).toBe("0");
  await last.hover();
  await expect.poll(() => styleOf(last, "opacity")).toBe("1");
  await last.hover();
  await expect.poll(() => styleOf(last.locator("img"), "scale")).toBe("1.04");
  await last.locator("a").click();
  await page.keyboard.press("ArrowLeft");
  expect(await page.locator("dialog[open] p").textContent()).toBe("View 7");
  await expect
    .poll(() => page.locator("dialog img").evaluate((image) => image.naturalHeight / image.naturalWidth))
    .toBe(1.5);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
  expect(faults).toEqual([]);
});

test("a page is screenshotted whole at either width, and one that is too wide is reported", async () => {
  const world = await serveCreative();
  await world.put(
    create("page", {
      kind: "page",
      text: '<!doctype html><body style="margin:0"><div style="width:600px;height:2000px;background:red">',
    }),
  );
  const desktop = await world.fileOf(await world.make("screenshot_page", { page: "page" }));
  expect(await sharp(desktop).metadata()).toMatchObject({ width: 1280, height: 2000 });
  expect(await pixel(desktop, 0.1, 0.99)).toEqual([255, 0, 0]);
  expect((await press(world, "screenshot_page", { page: "page", device: "phone" })).warnings[0].detail).toContain(
    "the page is 600 px wide",
  );
});

test("a screenshot reaches no private address: not directly, by redirect, by resource or by socket", async () => {
  const inner = await standIn(() => html("secret"));
  const reaching = (
    url,
  ) => `<!doctype html><body style="background:blue"><img src="${url}/img"><img src="/away"><iframe src="${url}/frame"></iframe>
    <script>fetch("${url}/fetch").catch(() => {}); new WebSocket("${url.replace("http", "ws")}/socket")</script>`;
  const outer = await standIn((_, path) =>
    path === "/away" ? Response.redirect(inner.url) : html(reaching(inner.url)),
  );
  const world = await serveCreative({ web: { allow: [outer.host] } });
  for (const url of [inner.url, `${outer.url}/away`])
    expect((await world.make("screenshot_page", { url })).error).toContain("is a private address");
  expect(await pixel(await world.fileOf(await world.make("screenshot_page", { url: outer.url })), 0.9, 0.9)).toEqual([
    0, 0, 255,
  ]);
  await world.put(create("page", { kind: "page", text: reaching(inner.url) }));
  expect(await world.make("screenshot_page", { page: "page" })).toMatchObject({ status: "ready" });
  expect(inner.requests.map(({ url }) => url)).toEqual([]);
});
