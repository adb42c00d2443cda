import sharp from "sharp";
import { expect, test } from "vitest";
import { photo, pixel, serveCreative } from "../support/making.ts";
import { outsideAgent } from "../support/mcp.ts";
import { filesFrom, skillExample } from "../support/sites.ts";

async function siteOf(files) {
  const world = await serveCreative();
  await world.upload("tide", "image", await photo(), "tide.jpg");
  const { use, client } = await outsideAgent(world);
  const {
    result: { node },
  } = await use("edit_site", { files });
  async function look(view) {
    const [{ text }, ...all] = (await client.callTool({ name: "look_at", arguments: { node, ...view } })).content;
    return {
      text,
      note: all.at(-1).text,
      screens: all.flatMap(({ data }) => (data ? [Buffer.from(data, "base64")] : [])),
    };
  }
  return { look, verify: () => use("verify", { nodes: [node] }) };
}

test("the skill's example passes the checks", async () => {
  expect(await (await siteOf(skillExample())).verify()).toMatchObject({ result: { passed: true } });
});

test("look_at shows whole screens: down the page, at a selector, after a click, and at chosen times", async () => {
  const { look } = await siteOf(
    filesFrom({
      "style.css": `body { margin: 0 } div { height: 100vh; background: red } #end { background: blue } #end.on { background: lime }
        p { position: fixed; inset: 0 50% 0 0; margin: 0; background: black; animation: slide 2s linear both }
        @keyframes slide { to { translate: 100% } } @media (prefers-reduced-motion) { p { display: none } }`,
      "site.js": `console.error("Oh dear"); end.onclick = () => end.className = "on"; setTimeout(() => top1.style.background = "white", 1500)`,
      "index.html": '<div id="top1"></div><div id="end"></div><p></p>',
    }),
  );
  const hues = (screens, x) =>
    Promise.all(
      screens.map(async (screen) => (await pixel(screen, x, 0.5)).map((part) => Math.round(part / 255)).join("")),
    );

  const { text, screens } = await look({ device: "phone" });
  expect(text).toMatch(/1688 px tall.*The console reports: Oh dear/);
  expect(await sharp(screens[0]).metadata()).toMatchObject({ width: 390, height: 844 });
  expect((await hues(screens, 0.5)).slice(1)).toEqual(["001"]);
  expect(await hues((await look({ device: "phone", scroll: ["#end"], click: "#end" })).screens, 0.5)).toEqual(["010"]);
  const moving = (await look({ device: "phone", times: [0, 1, 2] })).screens;
  expect(await hues(moving, 0.22)).toEqual(["000", "100", "111"]);
  expect(await hues(moving, 0.72)).toEqual(["100", "000", "000"]);
});

test("look_at delivers each screen of a long page that it lists, down to the end, or says that it cannot", async () => {
  const { look } = await siteOf(
    filesFrom({
      "index.html": '<div style="height: 9000px"></div><div style="height: 100vh; background: #00f"></div>',
    }),
  );
  const { text, screens, note } = await look({});
  expect([JSON.parse(text).result.pictures.length, screens.length, note]).toEqual([6, 6, undefined]);
  expect((await pixel(screens.at(-1), 0.5, 0.5))[0]).toBeLessThan(20);
  expect((await look({ scroll: [0, 1, 2, 3] })).note).toBe("Only the first 6 of 8 pictures are shown.");
});

test("verify runs every page, and names each fault once", async () => {
  const { verify } = await siteOf(
    filesFrom({
      "site.js": '\nnew Image().src = "lost-" + 1 + ".png"; missing()',
      "index.html": '<img src="gone.jpg">',
      "wide.html": '<main><table class="prices" style="width: 600px"><tr><td>A</table></main>',
    }),
  );
  expect((await verify()).warnings.map(({ detail }) => detail).sort()).toEqual([
    '"gone.jpg" leads to no page or picture of the site.',
    '"lost-1.png" could not be loaded.',
    "A script fails at site.js:2: missing is not defined",
    expect.stringMatching(/^At phone width \(390 px\) the page is 608 px wide.*"table.prices" sticks out/),
  ]);
});
