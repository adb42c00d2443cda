import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findProgram } from "../../server/platform/programs.ts";
import { serveCreative } from "../support/making.ts";

const SECONDS = Number(process.env.SECONDS_OF_FILM ?? 5);

/** Every frame differs: a gradient, type that moves, an SVG ring and a canvas of drifting specks. */
const PAGE = `<style>
  body { margin: 0; height: 720px; overflow: hidden; background: linear-gradient(120deg, #10223a, #b4532a); color: #fff }
  h1 { position: absolute; left: 90px; top: 250px; margin: 0; font: 700 110px sans-serif; animation: sway 2s infinite alternate }
  svg, canvas { position: absolute }
  @keyframes sway { to { transform: translateX(160px); opacity: 0.6 } }
</style>
<canvas id=dust width=1280 height=720></canvas>
<svg width=1280 height=720><circle cx=1000 cy=360 r=150 fill=none stroke=gold stroke-width=18 stroke-dasharray="200 60">
  <animate attributeName=stroke-dashoffset to=260 dur=1s repeatCount=indefinite /></circle></svg>
<h1>The long walk</h1>
<script>
  const [pen, specks] = [dust.getContext("2d"), Array.from({ length: 200 }, () => [Math.random(), Math.random()])];
  requestAnimationFrame(function draw(time) {
    pen.clearRect(0, 0, 1280, 720);
    pen.fillStyle = "#fff8";
    for (const [x, y] of specks) pen.fillRect((x * 1280 + time * y * 0.2) % 1280, y * 720, 3, 3);
    requestAnimationFrame(draw);
  });
</script>`;

/** The resident memory in MB of this process and all that it started: the server, the browser and ffmpeg. */
function memory() {
  const table = `${execFileSync("ps", ["-A", "-o", "pid=,ppid=,rss="])}`.trim().split("\n");
  const rows = table.map((line) => line.trim().split(/\s+/).map(Number));
  const under = ([pid, , rss]) => rows.filter((row) => row[1] === pid).reduce((sum, row) => sum + under(row), rss);
  return under(rows.find(([pid]) => pid === process.pid)) / 1024;
}

async function screenshotsPerSecond(options) {
  const browser = await chromium.launch({ executablePath: findProgram("Chromium", process.env) });
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
  await page.setContent(PAGE);
  await page.screenshot(options);
  const began = performance.now();
  for (let frame = 0; frame < 12 * SECONDS; frame++) await page.screenshot(options);
  const rate = (12_000 * SECONDS) / (performance.now() - began);
  await browser.close();
  return rate;
}

test("render_animation beside plain screenshots of the same page", async () => {
  const [png, jpeg] = [await screenshotsPerSecond({}), await screenshotsPerSecond({ type: "jpeg", quality: 95 })];
  const world = await serveCreative({}, process.env);
  async function render(seconds) {
    let peak = 0;
    const sampler = setInterval(() => {
      peak = Math.max(peak, memory());
    }, 1_000);
    onTestFinished(() => clearInterval(sampler));
    const began = performance.now();
    const { id } = await world.admin.runTool(world.id, "render_animation", { markup: PAGE, seconds });
    const status = async () => (await world.admin.run(world.id, id)).status;
    await expect.poll(status, { interval: 200 }).not.toBe("running");
    const rate = (24_000 * seconds) / (performance.now() - began);
    clearInterval(sampler);
    expect(await status()).toBe("succeeded");
    return { rate, peak };
  }
  await render(0.25);
  const [short, long] = [await render(SECONDS), await render(6 * SECONDS)];
  const row = (rate, peak) => ({
    "frames/s": +rate.toFixed(1),
    "times plain": +(rate / png).toFixed(2),
    ...(peak && { "peak MB": Math.round(peak) }),
  });
  console.table({
    "page.screenshot(), not encoded": row(png),
    "the same as JPEG": row(jpeg),
    [`render_animation, ${SECONDS} s`]: row(short.rate, short.peak),
    [`render_animation, ${6 * SECONDS} s`]: row(long.rate, long.peak),
  });
  expect(long.rate / png).toBeGreaterThan(2);
  expect(long.peak / short.peak).toBeLessThan(1.15);
});
