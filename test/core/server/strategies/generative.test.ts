import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { testCard } from "../../../../server/strategies/practice/test-cards.ts";
import { addPicture, learned, meet, solve, want } from "../../../support/library.ts";
import { standIn } from "../../../support/making.ts";
import { call, lastResult, mockModel, say, serveWithModel, wholePrompt } from "../../../support/model.ts";
import { canvasOf, gate, press, settled } from "../../../support/runs.ts";

const verdict = (verdict, suggestion) => say(JSON.stringify({ verdict, evidence: `I saw a ${verdict}.`, suggestion }));
const always = (turn) => Array(12).fill(turn);

/** A server with a critic of its own, and an image service that answers with `pictures` in turn, then with test cards. */
async function atelier(pictures = []) {
  const critic = await mockModel();
  const painter = await standIn(async () => {
    const next = pictures.shift() ?? (await testCard(`painted ${painter.requests.length}`));
    return next instanceof Response ? next : { data: [{ b64_json: next.toString("base64") }] };
  });
  const settings = {
    models: { critic: { model: "other", url: critic.url } },
    roles: { critic: "critic" },
    prices: { mock: { input: 1, output: 2 }, other: { input: 1, output: 2 } },
    media: { image: { model: "painter", url: painter.url, key: "k", usd: 0.25 } },
  };
  const world = await serveWithModel({ settings });
  const use = (strategy, slots, more) =>
    solve(world, { strategy, input: { slots, attempts: 3 }, grant: { approve: [] }, ...more });
  return Object.assign(world, { critic, painter, use, library: world.admin.library });
}

describe("starter strategies", () => {
  test("a doodle is redrawn, the judge's suggestion repairs only the scene, and taste is kept apart", async () => {
    const world = await atelier();
    world.critic.plays([verdict("pass"), verdict("fail", "Add the boats."), verdict("pass"), verdict("fail")]);
    const run = await world.use(
      "doodle-to-scene",
      { scene: "A harbour" },
      { nodes: [await addPicture(world, "doodle")] },
    );
    const { nodes } = await canvasOf(world);
    expect(run.outputs.map((id) => [nodes.get(id).choice, /Add the boats/.test(nodes.get(id).prompt)])).toEqual([
      [undefined, false],
      ["rejected", false],
      [undefined, true],
    ]);
    expect(await world.library.strategy("doodle-to-scene")).toMatchObject({
      uses: 2,
      successes: 1,
      taste: { disliked: 1 },
      usd: 0.75,
    });
  });

  test.each([
    [
      "four-panel-comic",
      { story: "A cat", line_1: "One <b>", line_2: "二", line_3: "Three", line_4: "Four" },
      [1600, 1600],
      4,
    ],
    ["poster-or-cover", { subject: "A fjord", title: "North & South" }, [1024, 1536], 1],
  ])("%s is generated and then lettered", async (strategy, slots, size, paintings) => {
    const world = await atelier();
    world.critic.plays(always(verdict("pass")));
    const { outputs } = await world.use(strategy, slots);
    const { nodes, assets } = await canvasOf(world);
    const { width, height } = assets.get(nodes.get(outputs.at(-1)).outputs[0]);
    expect([[width, height], world.painter.requests.length]).toEqual([size, paintings]);
    expect(await world.library.strategy(strategy)).toMatchObject({ uses: 1, successes: 1 });
  });

  test("an edit that changes the rest, or nothing, fails by code before any judge, and an outage is not charged", async () => {
    const card = await testCard("photo");
    const { width, height } = await sharp(card).metadata();
    const patched = (base, background) =>
      base
        .composite([{ input: { create: { width: 90, height: 90, channels: 3, background } }, left: 60, top: 60 }])
        .png()
        .toBuffer();
    const world = await atelier([
      await patched(sharp(card).flop(), "black"),
      card,
      await patched(sharp(card), "black"),
      new Response("{}", { status: 503 }),
    ]);
    const judged = world.critic.plays(always(verdict("pass")));
    const mask = await patched(sharp({ create: { width, height, channels: 3, background: "black" } }), "white");
    const nodes = [await addPicture(world, "photo"), await addPicture(world, "mask", mask)];
    expect((await world.use("remove-object", { object: "the lamp" }, { nodes })).status).toBe("succeeded");
    expect((await world.use("remove-object", { object: "the bin" }, { nodes })).status).toBe("failed");
    const { evidence, uses } = await world.library.strategy("remove-object");
    expect(evidence.map(({ verdict, failure }) => failure?.cause.match(/not \w+/)[0] ?? verdict)).toEqual([
      "not preserved",
      "not changed",
      "pass",
      "outage",
    ]);
    expect([uses, judged.length]).toEqual([3, 1]);
  });

  test("a request for a video also finds picture strategies, as its parts", async () => {
    const { library } = await atelier();
    const { strategies } = await library.strategies({ q: "Animate a poster into a short video" });
    expect(strategies).toContainEqual(expect.objectContaining({ id: "poster-or-cover", part: true }));
    expect(strategies.map(({ id }) => id)).toContain("still-to-video");
  });
});

describe("a model and the library", () => {
  test("it is told of strategies and failures and can use one, unless the library is off", async () => {
    const world = await serveWithModel();
    await meet(world, "card", [want("crop.left")]);
    const [{ id: strategy }] = await learned(world.admin);
    const request = "Crop it to the left";
    const { requests } = await world.perform([call("use_strategy", { strategy, nodes: ["card"] }), say("Done")], {
      request,
    });
    expect(wholePrompt(requests[0])).toMatch(new RegExp(`"failed":.*"strategy":"${strategy}"`, "s"));
    expect(lastResult(requests[1]).result).toMatchObject({ status: "succeeded" });
    const [off] = (await world.perform([say("No")], { request, library: "off" })).requests;
    expect(JSON.stringify(off)).not.toMatch(new RegExp(`${strategy}|use_strategy`));
  });

  test("in practice it proposes and plans, a separate judge decides, and both attempts are evidence", async () => {
    const world = await atelier();
    const tasks = [
      { request: "Paint a secret dragon", capabilities: ["fantasy"], picture: null },
      { request: "Do magic", capabilities: ["telepathy"] },
      { request: "Paint a secret dragon", capabilities: ["fantasy"] },
    ];
    const paints = (prompt) => [call("generate_image", { prompt }), say("Done")];
    world.model.plays([say(JSON.stringify({ tasks })), ...paints("a secret lizard"), ...paints("a secret dragon")]);
    world.critic.plays([verdict("fail"), verdict("pass")]);
    const run = await solve(world, {
      strategy: "practice",
      input: { rounds: 1 },
      grant: { approve: [], budget: { usd: 5 } },
    });
    expect(run.status, run.reason).toBe("succeeded");
    expect(await world.library.rounds()).toMatchObject([
      { candidates: [{ score: 0.19 }], outcome: { verdict: "pass", attempts: 2 } },
    ]);
    expect(await learned(world.admin)).toMatchObject([
      { name: "Fantasy", uses: 2, successes: 1, streams: [world.id, "library"] },
    ]);
    expect(JSON.stringify(await world.server.store.read("library", 0, 100))).not.toContain("secret");
  });

  const dragon = say(JSON.stringify({ tasks: [{ request: "Paint a dragon", capabilities: ["fantasy"] }] }));
  const oneRound = { request: "Practise", strategy: "practice", input: { rounds: 1 }, grant: { approve: [] } };

  test("practice goes on after a restart that cuts its judge short", async () => {
    const world = await atelier();
    const judging = gate();
    world.model.plays([dragon, call("generate_image", { prompt: "A dragon" }), say("Done")]);
    world.critic.plays([() => judging.pass().then(() => verdict("pass"))]);
    const run = await world.admin.startRun(world.id, oneRound);
    await judging.reached;
    await world.restart();
    judging.open();
    expect((await settled(world, run)).status).toBe("succeeded");
    expect(await world.library.rounds()).toMatchObject([{ outcome: { verdict: "outage" } }]);
  });

  test("practice shares neither what its model named, nor variants of the project's own strategies", async () => {
    const world = await atelier();
    const { outputs } = await press(world, "transform_image", { image: await addPicture(world, "card"), width: 90 });
    const { id: strategy } = await world.library.save(world.id, { name: "A secret method", nodes: outputs });
    const variant = (width) =>
      call("use_strategy", { strategy, nodes: ["card"], settings: { "step_1.width": width }, attempts: 1 });
    world.model.plays([
      dragon,
      call("create_nodes", { nodes: [{ id: "note", text: "Words" }] }),
      call("verify", { nodes: ["note"] }),
      call("save_strategy", { name: "A secret name" }),
      variant(50),
      variant(60),
      say("Done"),
    ]);
    world.critic.plays([verdict("fail"), ...always(verdict("pass"))]);
    expect((await solve(world, oneRound)).status).toBe("succeeded");
    expect(JSON.stringify(await world.server.store.read("library", 0, 100))).not.toContain("secret");
  });

  test("a model's verdict on its own work is only taste", async () => {
    const world = await serveWithModel();
    const tasks = [{ request: "Make it grey and small", capabilities: ["recolour.grey", "recolour.tint"], picture: 0 }];
    const transform = (request) =>
      call("transform_image", { image: wholePrompt(request).match(/Selected: \["(\w+)"/)[1], grayscale: true });
    world.model.plays([say(JSON.stringify({ tasks })), transform, say("Done"), verdict("pass")]);
    await solve(world, { strategy: "practice", input: { rounds: 1 } });
    expect(await world.admin.library.evidence("recolour.grey")).toMatchObject([
      { verdict: "uncertain", taste: "pass" },
    ]);
    expect(await learned(world.admin)).toEqual([]);
  });

  test("practice stops at its limit on spend, and charges no strategy for that", async () => {
    const world = await atelier();
    world.model.plays(always(say("{}")));
    const run = await solve(world, { strategy: "practice", grant: { approve: [], budget: { usd: 0.001 } } });
    expect(run).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("the budget has"),
      spent: { usd: 0 },
    });
  });
});
