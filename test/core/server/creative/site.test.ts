import sharp from "sharp";
import { expect, test } from "vitest";
import { warningsOf } from "../../../../schema/warning.ts";
import { choose, create, link } from "../../../support/drafts.ts";
import { photo, serveCreative, unzipped } from "../../../support/making.ts";
import { press } from "../../../support/runs.ts";

const findings = async (world, page) => (await press(world, "verify", { nodes: [page] })).feedback[0];

test("photos become a gallery whose zip needs nothing from outside", async () => {
  const world = await serveCreative();
  await world.upload("tall", "image", await photo({ width: 1500, height: 2400, turned: true }), "IMG_0001.JPG");
  await world.upload("wide", "image", await photo({ hue: 20 }), "dusk.jpg", {
    text: '黄昏 <script>alert("x")</script>',
  });
  await world.upload("bad", "image", Buffer.from("not a picture"), "bad.jpg");
  await world.put(create("album", { kind: "group", title: "Hills & <dales>" }), link("album", "wide", "grouping"));
  const run = await world.follow("photos-to-gallery", ["tall", "album", "bad"]);
  expect(run.reply).toMatch(/2 photos[\s\S]*No model was used[\s\S]*Left out: The picture "bad.jpg"/);

  const files = unzipped(await world.export("site"));
  const page = `${files["index.html"]}`;
  expect(page).toContain("<h2>Hills &#x26; &#x3C;dales></h2>");
  expect(page).toContain("<figcaption>黄昏 &#x3C;script>");
  expect(page).not.toContain("<figcaption>IMG_0001");
  const addresses = Array.from(page.matchAll(/(?: (?:src|srcset|href)="|\dw, )([^"# ]+)/g), ([, address]) => address);
  expect(new Set(addresses)).toEqual(new Set(Object.keys(files)));
  const tall = await sharp(files[addresses.find((address) => address.endsWith("-2000.webp"))]).metadata();
  expect([tall.width, tall.height, tall.exif]).toEqual([1250, 2000, undefined]);

  await world.put(choose(run.made.find(({ params }) => params?.style?.direction === "noir").id));
  expect(`${unzipped(await world.export("site"))["style.css"]}`).toContain("color-scheme:dark");
});

test("a gallery opens with its note, stays linked to it, and can be linked to as #photos", async () => {
  const world = await serveCreative();
  await world.upload("wide", "image", await photo());
  await world.put(create("words", { text: "# Coast\n[See them](#photos)\n## About\nWe walk." }));
  const run = await world.follow("photos-to-gallery", ["words", "wide"]);
  expect(run.reply).toContain("It passed its checks");
  const page = run.made.find(({ kind }) => kind === "page");
  expect(page.title).toBe("Coast");
  expect([...(await world.canvas()).edges.values()]).toContainEqual(
    expect.objectContaining({ from: "words", to: page.id }),
  );
});

test("pages share a style and link to each other by title", async () => {
  const world = await serveCreative();
  const home = await world.make("build_page", {
    title: "Atelier",
    style: { direction: "editorial" },
    sections: [{ layout: "hero", title: "Hello", text: "[Our café](<Café notes#opening hours>)" }],
  });
  const inner = await world.make("build_page", {
    title: "Café notes",
    home: home.id,
    sections: [{ title: "Opening hours", text: "### Week\nNine\n### Weekend\nTen" }],
  });
  await press(world, "build_page", { page: inner.id, sections: [{ text: '<aside class="reveal">By hand</aside>' }] });
  const files = unzipped(await world.export("site"));
  expect(`${files["index.html"]}`).toContain('<p class="buttons"><a href="cafe-notes.html#opening-hours">');
  expect(`${files["cafe-notes.html"]}`).toMatch(
    /<body class="editorial">.*id="opening-hours" class="cards".*<aside class="reveal">By hand/s,
  );
  expect(await findings(world, home.id)).toMatchObject({ verdict: "pass" });
});

test("a page that opens with a comment is still Markdown, and its links may be escaped", async () => {
  const world = await serveCreative();
  const text = "<!-- draft -->\n# Café\n\nGo [up](#caf%C3%A9) or [call](tel:+1(555)0100).";
  await world.put(create("home", { kind: "page", title: "Home", text }));
  expect(`${unzipped(await world.export("site"))["index.html"]}`).toMatch(
    /<main><section id="café".*<h1>Café<\/h1>.*href="#café".*href="tel:\+1\(555\)0100"/s,
  );
});

test("the check names each broken link, missing picture and thing loaded from the web", async () => {
  const world = await serveCreative();
  const text =
    "# Home\n\nSee [a](nowhere), [b](#nothing), [c](https://example.org) and [d](javascript:alert(1)).\n\n![](lost.png)";
  const byHand = '<!doctype html><img src="https://example.org/a.png"><a href="index.html#home">ok</a>';
  await world.put(
    create("home", { kind: "page", text }),
    create("raw", { kind: "page", title: "Raw", text: byHand }),
    link("home", "raw", "continuation"),
  );
  expect((await findings(world, "home")).text).toBe(
    [
      '"nowhere" leads to no page or picture of the site.',
      '"#nothing" leads to no section of index.html.',
      'No picture named "lost.png" is linked to the page.',
      '"Raw" (raw): "https://example.org/a.png" is loaded from the web, so it will be missing offline.',
    ].join(" "),
  );
  const files = unzipped(await world.export("site", "home"));
  expect(`${files["index.html"]}`).not.toContain("javascript:");
  expect(`${files["raw.html"]}`).toContain(byHand.replace("<!doctype html>", "<body>"));
});

test("a page draws formulas, charts and diagrams, and its export warns of what they leave out", async () => {
  const world = await serveCreative();
  const text = [
    "# Harvest",
    "## Per m<sup>2</sup>",
    "From $5 and $10, H<sub>2</sub>O costs $a*b*c$.",
    "```chart scatter\nFarm,Rain,Yield\nHill,2,9\nDale,3,12\n```",
    "```mermaid\nsequenceDiagram\nAnn->>Shop: Order\n```",
  ].join("\n\n");
  await world.put(create("home", { kind: "page", text }));
  const response = await world.admin.export(world.id, { format: "site" });
  expect(warningsOf(response)).toEqual([{ code: "dropped", node: "home", detail: expect.stringContaining('"Farm"') }]);
  const page = `${unzipped(new Uint8Array(await response.arrayBuffer()))["index.html"]}`;
  for (const part of ["From $5 and $10, H<sub>2</sub>O", "m<sup>2</sup>", 'aria-label="a*b*c"', ">Yield<", ">Order<"])
    expect(page).toContain(part);
});
