import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { warningsOf } from "../../../../schema/warning.ts";
import { agentSettings } from "../../../../server/agents/settings/settings.ts";
import { create } from "../../../support/drafts.ts";
import { picture } from "../../../support/media.ts";
import { canvasOf, press, settled } from "../../../support/runs.ts";
import { bytesOf, scratchFolder, serve } from "../../../support/server.ts";

function folderWith(files) {
  const data = scratchFolder();
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(data, name)), { recursive: true });
    writeFileSync(join(data, name), text);
  }
  return data;
}

const withPlugin = (parts, settings) =>
  serve({ plugins: [{ name: "acme", ...parts }], agents: agentSettings(settings) });
const outputOf = async (world, run) => (await canvasOf(world)).nodes.get(run.outputs[0]);
const manifestOf = async (world) => (await world.admin.manifest(world.id)).manifest;

const stamp = {
  name: "stamp",
  description: "Add a note.",
  family: "native",
  effects: ["writes"],
  input: z.strictObject({ text: z.string() }),
  run: ({ text }, { id }) => ({ summary: "Stamped", changes: () => [create(id("note"), { text })] }),
};
const noFiller = {
  name: "no-filler",
  kinds: ["text"],
  run: ({ id, text }) => (text.includes("lorem") ? [{ node: id, problem: "It has filler." }] : []),
};

describe("loading", () => {
  const format = (name) =>
    `export default { name: "${name}", formats: [{ name: "${name}", title: "A", extension: "a", type: "text/plain", write: () => "" }] }`;

  test("agents.yaml names a path from the data folder, or a package that exports only an ES module", async () => {
    const data = folderWith({
      "my plugins/a.mjs": format("from-path"),
      "node_modules/acme/package.json": '{"type": "module", "exports": {"import": "./main.js"}}',
      "node_modules/acme/main.js": format("from-package"),
    });
    const world = await serve({ data, agents: agentSettings({ plugins: ["./my plugins/a.mjs", "acme"] }) });
    expect((await manifestOf(world)).formats.map(({ name }) => name).slice(-2)).toEqual(["from-path", "from-package"]);
  });

  test.for([
    ["is missing", undefined, /a\.mjs/],
    ["throws", 'throw new Error("No licence")', /No licence/],
    ["has no default export", "export const name = 1", /no default export/],
    ["misspells a field", 'export default { name: "a", tool: [] }', /tool/],
    ["has a tool that cannot run", 'export default { name: "a", tools: [{ name: "b" }] }', /tools.*0/],
  ])("a plugin that %s stops the start, by name", async ([, source, cause]) => {
    const data = folderWith(source ? { "a.mjs": source } : {});
    const error = await serve({ data, agents: agentSettings({ plugins: ["./a.mjs"] }) }).catch((error) => error);
    expect(error.message).toMatch('The plugin "./a.mjs" cannot be loaded.');
    expect(error.message).toMatch(cause);
  });

  test.for([
    [{ name: "wait" }, "tools[0].name: repeats the name of a tool that MCP has"],
    [{ name: "begin_task" }, "tools[0].name: repeats the name of a tool that MCP has"],
    [{ needs: ["node.update"] }, 'tools[0].needs[0]: "node.update" is not a type of event'],
    [{ input: z.string() }, "tools[0].input: must be a zod schema of an object"],
    [{ targets: ["note"] }, "tools[0].targets: must be a function"],
  ])("a tool that nobody could call stops the start (%#)", async ([fields, cause]) => {
    await expect(withPlugin({ tools: [{ ...stamp, ...fields }] })).rejects.toThrow(cause);
  });

  test("a second plugin of one name stops the start", async () => {
    await expect(withPlugin({ name: "canvas" })).rejects.toThrow('Two plugins are named "canvas".');
  });

  test.for([
    ["tool", "verify", "review", { tools: [{ ...stamp, name: "verify" }] }],
    ["tool", "stamp", "acme", { tools: [stamp, stamp] }],
    ["check", "slides-fit", "deck", { checks: [{ ...noFiller, name: "slides-fit" }] }],
    ["provider", "openai", "generation", { providers: [{ name: "openai" }] }],
    ["strategy", "tool", "canvas", { strategies: [{ ...stamp, id: "tool" }] }],
    ["format", "pptx", "deck", { formats: [{ name: "pptx", title: "P", extension: "p", type: "a/b", write() {} }] }],
  ])("a second %s named %s stops the start", async ([what, name, owner, parts]) => {
    await expect(withPlugin(parts)).rejects.toThrow(
      `The plugin "acme" repeats the name of the ${what} "${name}", which "${owner}" has.`,
    );
  });

  test("a provider that no plugin has stops the start", async () => {
    await expect(withPlugin({}, { media: { image: { provider: "seedance" } } })).rejects.toThrow(
      'media.image.provider: "seedance" is not one of openai.',
    );
  });
});

test("a plugin's tool is held to grants, and is a step of the trajectory", async () => {
  const world = await withPlugin({ tools: [stamp] });
  const run = await press(world, "stamp", { text: "Approved" });
  expect(await outputOf(world, run)).toMatchObject({ text: "Approved", provenance: { tool: "stamp" } });
  expect(await (await world.admin.trajectory(world.id, { run: run.id })).text()).toContain('"tool":"stamp"');

  const { api } = await world.join({ grant: { tools: ["read_canvas"] } });
  const refused = await settled(world, await api.runTool(world.id, "stamp", { text: "No" }));
  expect([refused.status, refused.outputs]).toEqual(["failed", []]);
});

test("a refusal from the plugin's own copy of the package is still free", async () => {
  const foreign = Object.assign(new Error("No."), { name: "Refused", code: "invalid", detail: "No." });
  const tool = { ...stamp, effects: ["costs"], price: () => 1, run: () => Promise.reject(foreign) };
  expect(await press(await withPlugin({ tools: [tool] }), "stamp", { text: "" })).toMatchObject({
    status: "failed",
    spent: { usd: 0 },
  });
});

test("verify runs a plugin's check", async () => {
  const world = await withPlugin({ checks: [noFiller] });
  await world.propose([create("a", { text: "lorem" }), create("b", { text: "Real" })]);
  const { feedback } = await press(world, "verify", { nodes: ["a", "b"] });
  expect(feedback).toMatchObject([{ verdict: "fail", text: "It has filler." }, { verdict: "pass" }]);
});

test("a plugin's strategies are a script, and steps that its own check judges", async () => {
  const script = {
    id: "stamp-twice",
    name: "Stamp twice",
    description: "Two stamps.",
    input: z.strictObject({}),
    async run({ call }) {
      for (const text of ["One", "Two"]) await call(stamp, { text });
    },
  };
  const checks = [{ check: "registered", input: { name: "no-filler" } }];
  const steps = {
    id: "stamp-once",
    name: "Stamp once",
    description: "One stamp.",
    slots: [{ name: "words", type: "text" }],
    preconditions: [],
    steps: [{ id: "step_1", tool: "stamp", input: { text: { $slot: "words" } }, checks }],
    checks: [],
    effects: { makes: "text", capabilities: [] },
  };
  const world = await withPlugin({ tools: [stamp], checks: [noFiller], strategies: [script, steps] });
  const start = async (strategy, input) =>
    settled(world, await world.admin.startRun(world.id, { request: "Go", strategy, input }));

  expect((await start("stamp-twice")).outputs).toHaveLength(2);
  expect((await start("stamp-once", { slots: { words: "Real" } })).status).toBe("succeeded");
  expect((await start("stamp-once", { slots: { words: "lorem" } })).reason).toContain("It has filler.");
});

test("a plugin's provider draws for generate_image, and is sent no other service's key", async () => {
  const services = [];
  async function image(service, { prompt }) {
    services.push(service);
    if (prompt === "Fail") throw Object.assign(new Error(`${service.key} may not`), { status: 400 });
    return picture();
  }
  const serveWith = (entry) =>
    serve({
      plugins: [{ name: "acme", providers: [{ name: "acme", image }] }],
      agents: agentSettings(
        { media: { image: { provider: "acme", usd: 0.5, ...entry } } },
        { OPENAI_API_KEY: "sk-other" },
      ),
    });
  const world = await serveWith({});
  const run = await press(world, "generate_image", { prompt: "A quay" });
  expect([run.spent.usd, (await outputOf(world, run)).status]).toEqual([0.5, "ready"]);
  expect(services).toEqual([{ provider: "acme", model: "acme", url: "", usd: 0.5 }]);

  const failed = await press(await serveWith({ key: "acme-secret" }), "generate_image", { prompt: "Fail" });
  expect([failed.reason, failed.spent.usd]).toEqual(["acme refused: … may not", 0]);
});

test.for([
  ["throws", () => JSON.parse("{")],
  ["returns nothing", () => undefined],
])("a check that %s is named", async ([, run]) => {
  const world = await withPlugin({ checks: [{ ...noFiller, run }] });
  await world.propose([create("note", { text: "Fine" })]);
  expect((await press(world, "verify", { nodes: ["note"] })).reason).toMatch(
    'The check "no-filler" broke on node "note".',
  );
});

test("a plugin's reader is asked before the built-in ones", async () => {
  const reader = {
    name: "Subtitles",
    accepts: ({ name }) => name.endsWith(".srt"),
    read: (bytes) => ({ text: Buffer.from(bytes).toString().split("\n").at(-1) }),
  };
  const world = await withPlugin({ readers: [reader] });
  const { hash } = await world.admin.upload(world.id, Buffer.from("1\n00:01 --> 00:02\nHello"), "a.srt");
  await world.propose([create("file", { kind: "file", outputs: [hash] })]);
  expect((await outputOf(world, await press(world, "read_document", { file: "file" }))).text).toBe("Hello");
});

test("a plugin's format is in the manifest, and exports by route and by tool", async () => {
  const format = {
    name: "upper",
    title: "Capitals",
    extension: "txt",
    type: "text/plain",
    kinds: ["page"],
    gather: (_canvas, { text }) => ({ source: text }),
    write(text, { warn }) {
      warn({ code: "approximated", detail: "Case is lost." });
      return text.toUpperCase();
    },
  };
  const world = await withPlugin({ formats: [format] });
  const { admin, id } = world;
  await world.propose([create("page", { kind: "page", title: "Home", text: "hello" }), create("note")]);
  expect((await manifestOf(world)).formats).toContainEqual({
    name: "upper",
    title: "Capitals",
    extension: "txt",
    kinds: ["page"],
  });

  const response = await admin.export(id, { format: "upper" });
  expect([await response.text(), response.headers.get("content-disposition")]).toEqual([
    "HELLO",
    expect.stringContaining("Home.txt"),
  ]);
  expect(warningsOf(response)).toEqual([{ code: "approximated", detail: "Case is lost." }]);
  const { outputs } = await outputOf(world, await press(world, "export_file", { work: "page", format: "upper" }));
  expect(String(await bytesOf(admin.download(id, outputs[0])))).toBe("HELLO");
  await expect(admin.export(id, { format: "upper", node: "note" })).rejects.toThrow("not a page");
  await expect(admin.export(id, { format: "lower" })).rejects.toThrow(/Use one of: .*upper/);
});
