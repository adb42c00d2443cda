import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { create, update } from "../support/drafts.ts";
import { colorAt, played, recorded } from "../support/film.ts";
import { photo, serveCreative, standIn } from "../support/making.ts";
import { picture } from "../support/media.ts";
import { press, settled } from "../support/runs.ts";

const animate = async (world, input) => {
  const { outputs } = await press(world, "render_animation", { seconds: 0.25, resolution: "360p", ...input });
  const [source, take] = await Promise.all(outputs.map(world.node));
  return { source, take };
};
const watch = async (world, take) => {
  expect(take.error).toBeUndefined();
  return played(await world.fileOf(take));
};

/** Each stripe turns from red to green at half a second, by another clock. */
const CLOCKS = `<style>
  body { display: flex } body > * { flex: 1; min-width: 0; height: 100%; background: red }
  @keyframes turn { to { background: lime } }
  #css { animation: turn 0.49s steps(1) both }
  #transition { transition: background 0.29s steps(1) }
  @media (prefers-reduced-motion) { #css { animation: none } }
</style>
<i id=css></i><i id=transition></i><i id=waapi></i><i id=finished></i><i id=timeout></i><i id=interval></i>
<i id=raf></i><i id=date></i><i id=perf></i><i id=chain></i>
<svg><rect width="100%" height="100%" fill="red"><set attributeName="fill" to="lime" begin="0.49s"/></rect></svg>
<video src="turn.webm" autoplay muted style="object-fit: fill"></video>
<canvas id=noise width=8 height=8></canvas>
<script>
  const turn = (stripe) => { stripe.style.background = "lime" };
  setTimeout(turn, 200, transition);
  waapi.animate({ background: "lime" }, { duration: 980, easing: "steps(1)", fill: "both" }).playbackRate = 2;
  finished.animate({}, 490).finished.then(() => turn(finished));
  setTimeout(turn, 490, timeout);
  clearTimeout(setTimeout(turn, 1, timeout));
  let ticks = 0;
  setInterval(() => ++ticks === 49 && turn(interval), 10);
  (async () => { for (let i = 0; i < 7; i++) await new Promise((go) => setTimeout(go, 70)); turn(chain) })();
  const [began, pen] = [new Date(), noise.getContext("2d")];
  requestAnimationFrame(function draw(time) {
    if (time > 490) turn(raf);
    if (Date.now() - began > 490) turn(date);
    if (performance.now() > 490) turn(perf);
    pen.fillStyle = "hsl(" + (Math.random() * 360 + Date.now() + crypto.getRandomValues(new Uint8Array(1))[0]) % 360 + " 90% 50%)";
    pen.fillRect(0, 0, 8, 8);
    requestAnimationFrame(draw);
  });
</script>`;

test("every clock of a page keeps to the frame, and a second render gives the same bytes", async () => {
  const world = await serveCreative({}, process.env);
  const turning = "color=red:64x64:r=24:d=0.5[a];color=lime:64x64:r=24:d=0.5[b];[a][b]concat";
  await world.upload("clip", "video", await recorded("turn.webm", "-f", "lavfi", "-i", turning), "turn.webm");
  const { take } = await animate(world, { markup: CLOCKS, seconds: 0.625 });
  const film = await watch(world, take);
  expect(film.streams).toMatchObject([{ width: 640, height: 360, nb_frames: "15" }]);
  const stripes = async (frame) => {
    const shown = await film.frameAt((frame - 0.1) / 24);
    return Promise.all(Array.from({ length: 12 }, (_, at) => colorAt({ frameAt: () => shown }, 0, (at + 0.5) / 13)));
  };
  expect(await stripes(11)).toEqual(Array(12).fill("100"));
  expect(await stripes(12)).toEqual(Array(12).fill("010"));
  expect((await animate(world, { markup: CLOCKS, seconds: 0.625 })).take.outputs).toEqual(take.outputs);
});

test("a take shows the project's pictures and brand, and editing its source redoes only it and the cut", async () => {
  const world = await serveCreative({}, process.env);
  await world.upload("sky", "image", await picture("blue"), "my sky.png");
  await world.put(create("brand", { params: { brand: { background: "#00ff00" } } }));
  const first = await animate(world, { markup: '<img src="my sky.png" width=640 height=720>', brand: "brand" });
  const second = await animate(world, { markup: '<body style="background: red">', title: "Two" });
  const cut = await world.make("cut_film", { shots: [first.take.id, second.take.id], title: "Film" });
  const film = await watch(world, cut);
  expect([await colorAt(film, 0, 0.2), await colorAt(film, 0, 0.8), await colorAt(film, 0.3)]).toEqual([
    "001",
    "010",
    "100",
  ]);
  expect((await world.plan()).redo).toEqual([]);

  await world.put(update(second.source.id, { text: '<body style="background: url(sky)">' }));
  const { made } = await world.follow("rebuild-stale");
  expect(made.map(({ title }) => title)).toEqual(["Two", "Film"]);
  expect(await colorAt(await watch(world, made[1]), 0.3)).toBe("001");
  await world.put(update("sky", { text: "Another caption" }));
  expect((await world.plan()).redo.map(({ name }) => name)).toEqual(["Animation", "Two", "Film"]);
});

test("a broken page fails with its reason and keeps its source, and a long render can be stopped", async () => {
  const world = await serveCreative({}, process.env);
  const outside = await standIn(() => ({}));
  await world.upload("bad", "image", (await picture()).subarray(0, 60), "bad.png");
  const broken = {
    "<script>setTimeout(() => nothing(), 100)</script>": /at 0\.1\d s.*nothing is not defined/,
    '<img src="gone.png">': /"gone.png", and the project has no such file/,
    '<img src="bad.png">': /"bad.png"/,
    [`<script src="${outside.url}/lib.js"></script>`]: /animations have no network/,
  };
  for (const [markup, reason] of Object.entries(broken)) {
    const { source, take } = await animate(world, { markup });
    expect([source.text, take.status]).toEqual([markup, "failed"]);
    expect(take.error).toMatch(reason);
    expect(take.error).not.toContain(world.data);
  }
  expect(outside.requests).toEqual([]);

  const input = { markup: "<script>setTimeout(() => { for (;;); }, 100)</script>", seconds: 300 };
  const started = await world.admin.runTool(world.id, "render_animation", input);
  await expect.poll(async () => [...(await world.canvas()).nodes.values()].at(-1).status).toBe("running");
  await world.admin.stopRun(world.id, started.id);
  expect((await settled(world, started)).status).toBe("cancelled");
  await watch(world, (await animate(world, { markup: "<h1>Fine</h1>" })).take);
});

test.each(["explainer-video", "product-teaser"])("the example of the skill %s renders", async (name) => {
  const world = await serveCreative();
  await world.upload("product", "image", await photo(), "product.png");
  const skill = readFileSync(`server/creative/animation/skills/${name}/SKILL.md`, "utf8");
  const { take } = await animate(world, { markup: skill.match(/```html\n([^`]+)```/)[1] });
  expect((await watch(world, take)).streams).toMatchObject([{ nb_frames: "6" }]);
});

test("all that is made of a shot stays in its row, in whatever order it is made", async () => {
  const world = await serveCreative();
  await world.put(create("script", { text: "## One (0.25s)\nHello.\n## Two\nBye." }));
  const [shot] = (await press(world, "plan_shots", { script: "script" })).outputs;
  const card = () => world.make("make_clip", { shot, resolution: "360p" });
  const made = [await card(), ...Object.values(await animate(world, { shot, markup: "<p>One" })), await card()];
  expect(made.map(({ y }) => y)).toEqual(Array(4).fill((await world.node(shot)).y));
});
