import { expect, test } from "vitest";
import * as z from "zod";
import { defineScript } from "../../../../server/agents/plugins/script.ts";
import { defineTool, ToolFailure } from "../../../../server/agents/plugins/tool.ts";
import { listingOf } from "../../../../server/agents/plugins/tool-listing.ts";
import { TOOLS } from "../../../support/built-in.ts";
import { create, update } from "../../../support/drafts.ts";
import { canvasOf, gate, press, settled } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

/** A paid job at a provider: submitted once, then awaited. */
function jobTool({ submit = async () => undefined, wait = async () => undefined } = {}) {
  const provider = { submitted: 0, cancelled: [] };
  const tool = defineTool({
    name: "render",
    description: "Renders a file.",
    family: "generation",
    effects: ["writes", "costs"],
    input: z.strictObject({ words: z.string() }),
    price: () => 0.25,
    async run({ words }, context) {
      const id = context.id("output");
      await context.commit("placeholder", () => [create(id, { kind: "file", status: "running" })]);
      const { job } = await context.once("submit", async () => {
        provider.submitted++;
        await submit();
        return { job: `job-${provider.submitted}` };
      });
      context.onStop(async () => provider.cancelled.push(job));
      await wait();
      const { hash } = await context.saveAsset(Buffer.from(`${words} from ${job}`), "out.txt");
      const data = { id, status: "ready", outputs: [hash], readAt: context.readAt };
      return { summary: "Rendered", result: { id }, changes: () => [{ type: "node.updated", data }] };
    },
  });
  return { provider, tool };
}

const onlyNode = async (world) => [...(await canvasOf(world)).nodes.values()][0];

test("one declaration gives a tool its manifest entry and its validation", async () => {
  const { tool, provider } = jobTool();
  const world = await serve({ tools: [tool, { ...tool, name: "film", lacks: () => "Install ffmpeg." }] });
  const { tools } = (await world.http("GET", `/projects/${world.id}/manifest`)).body.manifest;
  expect(tools.find(({ name }) => name === "render")).toMatchObject({
    effects: ["writes", "costs"],
    input: { type: "object", required: ["words"] },
  });
  expect(tools.map(({ name }) => name)).not.toContain("film");
  expect((await press(world, "film", {})).reason).toContain("Install ffmpeg.");
  expect(await press(world, "render", { words: 7 })).toMatchObject({
    status: "failed",
    reason: expect.stringContaining("render.words"),
    spent: { usd: 0 },
  });
  expect(provider.submitted).toBe(0);
});

test("every built-in tool has a definition that providers take", () => {
  const within = (value) =>
    value && typeof value === "object" ? [value, ...Object.values(value).flatMap(within)] : [];
  for (const { name, input } of TOOLS.map(listingOf)) {
    expect(name).toMatch(/^[\w-]{1,64}$/);
    expect(input, name).toMatchObject({ type: "object", properties: {} });
    expect(
      within(input).filter(({ type, items }) => type === "array" && !items),
      name,
    ).toEqual([]);
  }
});

test("a button makes a run without a model, whose output has its file and provenance", async () => {
  const world = await serve({ tools: [jobTool().tool] });
  const run = await press(world, "render", { words: "dawn" });
  const node = await onlyNode(world);
  expect(run).toMatchObject({ status: "succeeded", outputs: [node.id], spent: { steps: 1, usd: 0.25, tokens: 0 } });
  expect(node.provenance).toMatchObject({ actor: run.id, run: run.id, step: `${run.id}.1`, tool: "render" });
  expect(await (await world.admin.download(world.id, node.outputs[0])).text()).toBe("dawn from job-1");
});

test("a job is resumed after a restart, and paid for once", async () => {
  const polling = gate();
  const { tool, provider } = jobTool({ wait: polling.pass });
  const world = await serve({ tools: [tool] });
  const run = await world.admin.runTool(world.id, "render", { words: "dawn" });
  await polling.reached;
  await world.restart();
  polling.open();
  expect(await settled(world, run)).toMatchObject({ status: "succeeded", spent: { usd: 0.25 } });
  expect(provider).toEqual({ submitted: 1, cancelled: [] });
  expect((await onlyNode(world)).status).toBe("ready");
});

test("a submission whose outcome a crash has hidden is not repeated, and counts as paid", async () => {
  const submitting = gate();
  const { tool, provider } = jobTool({ submit: submitting.pass });
  const world = await serve({ tools: [tool] });
  const run = await world.admin.runTool(world.id, "render", { words: "dawn" });
  await submitting.reached;
  await world.restart();
  expect(await settled(world, run)).toMatchObject({ status: "failed", spent: { usd: 0.25 } });
  expect(provider.submitted).toBe(1);
  expect(await onlyNode(world)).toMatchObject({ status: "failed", error: expect.stringContaining("not repeated") });
});

test.each(["costs", "outside"])(
  "a tool with the effect %s that marks no progress is not called again after a crash",
  async (effect) => {
    const working = gate();
    let calls = 0;
    async function run() {
      if (++calls === 1) await working.pass();
      return { summary: "Sent" };
    }
    const world = await serve({ tools: [{ ...jobTool().tool, effects: [effect], run }] });
    const started = await world.admin.runTool(world.id, "render", { words: "dawn" });
    await working.reached;
    await world.restart();
    expect(await settled(world, started)).toMatchObject({
      status: "failed",
      reason: expect.stringContaining("not repeated"),
    });
    expect(calls).toBe(1);
  },
);

test("a provider's refusal leaves a failed node with the reason", async () => {
  const { tool } = jobTool({ submit: () => Promise.reject(new ToolFailure("The prompt was declined.", { usd: 0 })) });
  const world = await serve({ tools: [tool] });
  expect(await press(world, "render", { words: "dawn" })).toMatchObject({ status: "failed", spent: { usd: 0 } });
  expect(await onlyNode(world)).toMatchObject({ status: "failed", error: "The prompt was declined." });
});

test("a script resumes after a restart without repeating its finished calls", async () => {
  const between = gate();
  const { tool, provider } = jobTool();
  const script = defineScript({
    id: "twice",
    name: "Twice",
    description: "Renders, then annotates.",
    input: z.strictObject({}),
    async run({ call }) {
      const { result } = await call(tool, { words: "one" });
      await between.pass();
      await call("create_nodes", { nodes: [{ text: "A note", inputs: [result.id] }] });
      return "Both are done.";
    },
  });
  const world = await serve({ tools: [tool], scripts: [script] });
  const run = await world.admin.startRun(world.id, { request: "Go", strategy: "twice", grant: { approve: [] } });
  await between.reached;
  await world.restart();
  between.open();
  expect(await settled(world, run)).toMatchObject({ status: "succeeded", messages: [{ text: "Both are done." }] });
  const { nodes, edges } = await canvasOf(world);
  expect([provider.submitted, nodes.size, edges.size]).toEqual([1, 2, 1]);
});

test("a call whose price rose while it waited for approval is not made", async () => {
  const { tool, provider } = jobTool();
  const price = (_input, { canvas }) => canvas.nodes.get("lines").text.length / 100;
  const world = await serve({ tools: [{ ...tool, price }] });
  await world.propose([create("lines", { text: "Short" })]);
  const input = { tool: "render", arguments: { words: "dawn" } };
  const grant = { approve: ["costs"] };
  const run = await settled(
    world,
    await world.admin.startRun(world.id, { request: "Go", strategy: "tool", input, grant }),
  );
  await world.propose([update("lines", { text: "Long ".repeat(100) })]);
  await world.admin.approve(world.id, run.id, { step: run.approval.step, approved: true });
  expect([(await settled(world, run)).reason, provider.submitted]).toEqual([
    expect.stringContaining("may now cost $5"),
    0,
  ]);
});

test("a template that the budget's time cuts short is not charged with a failure", async () => {
  const effects = { makes: "file", capabilities: ["deck"] };
  const run = async ({ call }) => void (await call("render", { words: "dawn" }));
  const world = await serve({
    tools: [jobTool({ wait: gate().pass }).tool],
    scripts: [{ id: "slow", name: "Slow", description: "Renders.", input: z.strictObject({}), effects, run }],
  });
  const grant = { approve: [], budget: { seconds: 1 } };
  await settled(world, await world.admin.startRun(world.id, { request: "Go", strategy: "slow", grant }));
  expect(await world.admin.library.strategy("slow")).toMatchObject({ uses: 0, outages: 1 });
});
