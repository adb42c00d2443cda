import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import sharp from "sharp";
import { expect, test } from "vitest";
import { WarmBrowser } from "../../../server/creative/browser/browser.ts";
import { pagesOf } from "../../../server/creative/deck/designed/documents.ts";
import { photographSlides } from "../../../server/creative/deck/designed/render.ts";
import { SlideViewer } from "../../../server/creative/deck/designed/slide-page.ts";
import { designedDeck, exportDeck, median, officePages, ssim } from "../../support/designed.ts";

const PEER = new URL("dom-to-pptx/node_modules/dom-to-pptx/dist/dom-to-pptx.bundle.js", import.meta.url);
const OUTPUT = ".cache/slides";
const ROUNDS = 5;

/** The peer exports the elements of one page, so each slide's CSS is nested under a wrapper of its own. */
function onePage(pages) {
  const slides = pages.map(({ html }, index) => {
    const css = Array.from(html.matchAll(/<style>(.*?)<\/style>/gs), ([, text]) => text)
      .join("\n")
      .replace(/^@font-face.*$/gm, "")
      .replaceAll(":root", "&")
      .replace(/(?<![.\w-])body(?= \{)/g, ":where([data-slide])");
    const body = html.match(/<body.*<\/body>/s)[0].replace(/<style>.*?<\/style>/gs, "");
    return `<style>#s${index} { ${css} }</style><div id="s${index}">${body.replace("<body", "<div data-slide").replace("</body>", "</div>")}</div>`;
  });
  return `<!doctype html><style>body { margin: 0 } ${pages[0].html.match(/@font-face.*Cousine.*/g).join("")}</style>${slides.join("")}`;
}

const peerExport = (html, job) =>
  SlideViewer.open({ ...job, seconds: 120 }, 1, async (viewer) => {
    const { result, warnings } = await viewer.visit(html, async (page) => {
      await page.addScriptTag({ content: readFileSync(PEER, "utf8") });
      return page.evaluate(`domToPptx.exportToPptx([...document.querySelectorAll("[data-slide]")], { skipDownload: true, autoEmbedFonts: false })
        .then(async (blob) => new Uint8Array(await blob.arrayBuffer()).toBase64())`);
    });
    expect(result, JSON.stringify(warnings)).toBeTruthy();
    return { bytes: Buffer.from(result, "base64") };
  });

test("fidelity and time of the export, beside dom-to-pptx, both in the same warm browser", async () => {
  mkdirSync(OUTPUT, { recursive: true });
  const folder = join(process.cwd(), OUTPUT);
  const { deck, paths } = await designedDeck(folder);
  const job = { browser: new WarmBrowser(process.env), paths };
  const pages = pagesOf(deck);
  const arms = { pentimento: () => exportDeck(deck, job), "dom-to-pptx": () => peerExport(onePage(pages), job) };
  const [files, seconds, drawn] = [{}, { pentimento: [], "dom-to-pptx": [] }, {}];
  const shots = await photographSlides(pages, job);
  for (let round = 0; round < ROUNDS; round++)
    for (const [name, write] of Object.entries(arms)) {
      const start = performance.now();
      files[name] = (await write()).bytes;
      seconds[name].push((performance.now() - start) / 1000);
    }
  await job.browser.close();
  for (const name of Object.keys(arms)) drawn[name] = await officePages(files[name], folder, name);

  const rows = [];
  for (const [index, { node }] of pages.entries()) {
    const pictures = [shots[index].bytes, drawn.pentimento[index].path, drawn["dom-to-pptx"][index].path];
    rows.push({
      slide: node,
      pentimento: await ssim(pictures[0], pictures[1]),
      "dom-to-pptx": await ssim(pictures[0], pictures[2]),
    });
    await sharp(pictures[0]).toFile(join(folder, `chromium-${index}.png`));
  }
  const line = (name, of) =>
    `| ${name} | ${Object.keys(arms)
      .map((arm) => of(arm).toFixed(3))
      .join(" | ")} |`;
  const report = [
    "| SSIM against Chromium | Pentimento | dom-to-pptx |\n|---|---|---|",
    ...rows.map((row) => line(row.slide, (arm) => row[arm])),
    line("Median", (arm) => median(rows.map((row) => row[arm]))),
    line(`Seconds for ${rows.length} slides`, (arm) => median(seconds[arm])),
  ].join("\n");
  writeFileSync(join(folder, "report.md"), report);
  console.log(report);
  expect(rows.filter((row) => row.pentimento <= row["dom-to-pptx"]).map(({ slide }) => slide)).toEqual([]);
});
