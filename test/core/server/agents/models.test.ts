import sharp from "sharp";
import { describe, expect, test } from "vitest";
import { create } from "../../../support/drafts.ts";
import {
  call,
  calls,
  lastResult,
  MODEL_KEY,
  mockModel,
  say,
  serveWithModel,
  wholePrompt,
} from "../../../support/model.ts";
import { canvasOf, settled } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

const note = (text) => call("create_nodes", { nodes: [{ text }] });
const failure = (status, error, more = {}) => ({ status, error: { message: "No.", ...error }, retryAfter: 0, ...more });
const attempts = async (world) =>
  (await world.log()).filter(({ type }) => type === "model.answered").map(({ data }) => data);

async function picture(world, id) {
  const png = await sharp({ create: { width: 2_000, height: 1_000, channels: 3, background: "teal" } })
    .png()
    .toBuffer();
  const { hash } = await world.admin.upload(world.id, png);
  await world.propose([create(id, { kind: "image", outputs: [hash] })]);
}

describe.each([
  ["chat", "/v1/chat/completions"],
  ["responses", "/v1/responses"],
])("over %s", (api, path) => {
  const start = (profile = {}) => serveWithModel({ profile: { api, ...profile } });

  test("a run calls tools, is given their results, and replies", async () => {
    const world = await start();
    const usage = { prompt_tokens: 1_000, completion_tokens: 50, input_tokens: 1_000, output_tokens: 50 };
    const { run, requests } = await world.perform([
      { ...note("雨 at dawn 🌧"), content: "Writing it now.", usage },
      { ...say("It is on the canvas."), usage },
    ]);
    const [node] = (await canvasOf(world)).nodes.values();
    expect(run).toMatchObject({
      status: "succeeded",
      outputs: [node.id],
      spent: { steps: 2, tokens: 2_100, unpriced: 0 },
    });
    expect(run.spent.usd).toBeCloseTo(0.0022, 10);
    expect(run.messages.map(({ text }) => text)).toEqual(["Writing it now.", "It is on the canvas."]);
    expect(node.text).toBe("雨 at dawn 🌧");
    expect(lastResult(requests[1]).result).toEqual({ created: [node.id] });
    expect(world.model.mock.getRequests().map((entry) => [entry.path, entry.body.stream])).toEqual([
      [path, true],
      [path, true],
    ]);
  });

  test("malformed arguments and unknown tools become observations", async () => {
    const world = await start();
    const { run, requests } = await world.perform([
      calls(["create_nodes", '{"nodes": [{"te'], ["paint the <wall>", {}], ["create_nodes", { nodes: 3 }]),
      say("I could not."),
    ]);
    const results = requests[1].messages
      .filter(({ role }) => role === "tool")
      .map(({ content }) => JSON.parse(content));
    expect(results).toMatchObject([
      { error: "invalid", detail: expect.stringContaining("not JSON") },
      { error: "not_found", detail: expect.stringContaining("paint the <wall>") },
      { error: "invalid", detail: expect.stringContaining("create_nodes.nodes") },
    ]);
    const echoed = requests[1].messages.flatMap(({ tool_calls = [] }) => tool_calls).map((sent) => sent.function);
    expect(echoed.slice(0, 2)).toEqual([
      { name: "create_nodes", arguments: "{}" },
      { name: "paint_the__wall_", arguments: "{}" },
    ]);
    expect(run.status).toBe("succeeded");
  });

  test("a 429 is retried for free, and one that never ends fails the run", async () => {
    const world = await start();
    expect((await world.perform([failure(429), say("Done.")])).run.status).toBe("succeeded");
    expect((await attempts(world))[0]).toMatchObject({
      error: expect.stringContaining("429"),
      cost: { tokens: 0, usd: 0 },
    });
    const { run, requests } = await world.perform(Array(20).fill(failure(429)));
    expect([run.status, requests.length]).toEqual(["failed", 5]);
  });

  test("a cut stream is asked for again, and its half of a call is never made", async () => {
    const world = await start();
    world.model.plays([note("Half of this is never written")], { truncateAfterChunks: 5, chunkSize: 4, latency: 1 });
    const { run } = await world.perform([note("Whole"), say("Done.")]);
    expect(run.status).toBe("succeeded");
    expect([...(await canvasOf(world)).nodes.values()].map(({ text }) => text)).toEqual(["Whole"]);
    expect((await attempts(world))[0].cost.usd).toBeGreaterThan(0);
  });

  test("a prompt that the model finds too long is shortened, a bounded number of times", async () => {
    const world = await start();
    await world.propose(Array.from({ length: 300 }, (_, index) => create(`n${index}`, { text: "word ".repeat(40) })));
    const overflow = failure(400, { code: "context_length_exceeded" });
    const { run, requests } = await world.perform([overflow, say("Done.")]);
    expect(run.status).toBe("succeeded");
    expect(wholePrompt(requests[1]).length).toBeLessThan(wholePrompt(requests[0]).length / 2);
    const hopeless = await world.perform(Array(20).fill(overflow));
    expect([hopeless.requests.length, hopeless.run.reason]).toEqual([4, expect.stringContaining("larger context")]);
  });

  test("a wrong key fails at once, and the key is in nothing that members read", async () => {
    const world = await start();
    const { run, requests } = await world.perform(
      Array(3).fill(failure(401, { message: `Incorrect key ${MODEL_KEY}.` })),
    );
    expect([run.status, run.reason, requests.length]).toEqual([
      "failed",
      expect.stringContaining("Incorrect key [key]"),
      1,
    ]);
    expect(JSON.stringify([await world.log(), await world.admin.models()])).not.toContain(MODEL_KEY);
  });
});

test("selected pictures are sent, scaled down, and a model without vision is told that they are not", async () => {
  const world = await serveWithModel();
  await picture(world, "photo");
  const { requests } = await world.perform([say("Teal.")], { nodes: ["photo"] });
  const [, { image_url }] = requests[0].messages[1].content;
  const sent = await sharp(Buffer.from(image_url.url.split(",")[1], "base64")).metadata();
  expect(sent).toMatchObject({ format: "jpeg", width: 1_024, height: 512 });

  const blind = await serveWithModel({ profile: { vision: false } });
  await picture(blind, "photo");
  const told = await blind.perform([say("I cannot see it.")], { nodes: ["photo"] });
  expect(told.requests[0].messages[1].content).toContain("you cannot take images");
});

test("a reply streams through awareness before it is in the log, and the agent has a cursor", async () => {
  const world = await serveWithModel();
  await world.propose([create("brief", { x: 100, y: 100, width: 200, height: 100 })]);
  const client = await world.join();
  const seen = [];
  client.on("presence", () => seen.push(...client.peers.filter(({ run }) => run?.text)));
  const words = "One word after another. ".repeat(10).trim();
  world.model.plays([say(words)], { chunkSize: 4, latency: 5 });
  const run = await settled(world, await world.begin("Talk", { nodes: ["brief"] }));
  expect(seen[0]).toMatchObject({ user: { actor: run.id, kind: "agent" }, cursor: { x: 200, y: 150 } });
  expect(words.startsWith(seen[0].run.text) && seen[0].run.text.length < words.length).toBe(true);
  await expect.poll(() => client.peers).toEqual([]);
  expect(client.canvas.runs.get(run.id).messages).toMatchObject([{ text: words }]);
});

test("each role has its own profile, address and key, and a run may choose", async () => {
  const other = await mockModel({ auth: { apiKeys: ["the-other-key"] } });
  const second = { model: "second", url: other.url, key: "the-other-key" };
  const world = await serveWithModel({ settings: { models: { second }, roles: { critic: "second" } } });
  await world.propose([create("poem", { text: "Roses" })]);
  const judged = other.plays([say('{"verdict": "pass", "evidence": "It is short."}'), say("From the second.")]);
  const { run } = await world.perform([call("critique", { node: "poem", criteria: "Short" }), say("Good.")]);
  expect(run.feedback).toMatchObject([{ source: "critic", verdict: "pass", decision: "continue" }]);
  expect(judged[0].tools).toBeUndefined();
  expect((await settled(world, await world.begin("Hi", { model: "second" }))).messages[0].text).toBe(
    "From the second.",
  );
  await expect(world.begin("Hi", { model: "third" })).rejects.toThrow(/no model profile "third".*default, second/);
});

test("with no model, a request is told so and how to add one, and nothing is recorded", async () => {
  const world = await serve();
  await expect(world.admin.startRun(world.id, { request: "Hum a tune" })).rejects.toThrow(
    /No model is configured.*OPENAI_API_KEY/,
  );
  expect(await world.admin.models()).toMatchObject({ models: [], advice: expect.stringContaining("OPENAI_BASE_URL") });
  expect(await world.admin.runs(world.id)).toEqual([]);
  expect((await world.admin.manifest(world.id)).manifest.tools.map(({ name }) => name)).not.toContain("critique");
});
