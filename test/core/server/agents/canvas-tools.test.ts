import { expect, test } from "vitest";
import { inputsOf, versions } from "../../../../projections/canvas/graph.ts";
import { staleNodes } from "../../../../projections/canvas/stale.ts";
import { encloses, overlaps } from "../../../../projections/values/geometry.ts";
import { create, link, lock, update } from "../../../support/drafts.ts";
import { call, lastResult, say, serveWithModel } from "../../../support/model.ts";
import { canvasOf, press } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

const resultOf = async (world, tool, input) =>
  (await world.admin.steps(world.id, { run: (await press(world, tool, input)).id }))[0].observation.result;

test("new nodes go right of their inputs and over nothing, and a picture without a file is only planned", async () => {
  const world = await serve();
  await world.propose([create("brief"), create("in-the-way", { x: 400 })]);
  const nodes = [
    { id: "a", inputs: ["brief"] },
    { id: "b", inputs: ["brief"], text: "long ".repeat(300) },
    { id: "c", kind: "image", inputs: ["a", "b"] },
  ];
  await press(world, "create_nodes", { nodes });
  const canvas = await canvasOf(world);
  const all = [...canvas.nodes.values()];
  expect(all.filter((node) => all.some((other) => other !== node && overlaps(node, other)))).toEqual([]);
  for (const { from, to } of canvas.edges.values())
    expect(canvas.nodes.get(to).x).toBeGreaterThan(canvas.nodes.get(from).x);
  expect([canvas.edges.size, canvas.nodes.get("c").status, staleNodes(canvas).size]).toEqual([4, "planned", 0]);
});

test("connecting, grouping, laying out, branching and selecting keep the graph's rules", async () => {
  const world = await serve();
  await world.propose([create("a"), create("b")]);
  await press(world, "connect_nodes", { from: "a", to: "b", relation: "dependency" });
  expect((await press(world, "connect_nodes", { from: "b", to: "a", relation: "dependency" })).reason).toContain(
    "cycle",
  );
  await press(world, "lay_out", { nodes: ["a", "b"] });
  const { created: group } = await resultOf(world, "group_nodes", { nodes: ["a", "b"], title: "Pair" });
  const { created: version } = await resultOf(world, "branch_node", { node: "a", text: "Other" });
  await press(world, "select_node", { node: version });
  await press(world, "checkpoint", { name: "Chosen" });

  const canvas = await canvasOf(world);
  const [a, b, frame] = ["a", "b", group].map((id) => canvas.nodes.get(id));
  expect([b.x > a.x + a.width, encloses(frame, a), encloses(frame, b), canvas.checkpoints.size]).toEqual([
    true,
    true,
    true,
    1,
  ]);
  expect(versions(canvas, "a")).toMatchObject([{ text: "" }, { text: "Other", choice: "selected" }]);
  expect(staleNodes(canvas).get("b").reason).toBe("replaced");
  await press(world, "disconnect_nodes", { from: "a", to: "b" });
  expect(inputsOf(await canvasOf(world), "b")).toEqual([]);
});

test("search puts the rarer word first, and reads Chinese", async () => {
  const world = await serve();
  await world.propose([
    create("a", { text: "the robot" }),
    create("b", { text: "the cowboy" }),
    create("c", { text: "the end" }),
    create("d", { text: "一个牛仔走进了沙漠" }),
  ]);
  const found = async (query) => (await resultOf(world, "search_nodes", { query })).nodes.map(({ id }) => id);
  expect([(await found("the Robot"))[0], await found("沙漠里的牛仔"), await found("zombie")]).toEqual(["a", ["d"], []]);
});

test("a passage is replaced only if it occurs once, and as plain text", async () => {
  const world = await serve();
  await world.propose([create("a", { text: "red and red and blue" })]);
  expect((await press(world, "update_node", { node: "a", replace: { old: "red", new: "x" } })).reason).toContain(
    "2 times",
  );
  await press(world, "update_node", { node: "a", replace: { old: "blue", new: "$& $1" } });
  expect((await canvasOf(world)).nodes.get("a").text).toBe("red and red and $& $1");
});

test("verify names each fault", async () => {
  const world = await serve();
  await world.propose([
    create("source", { text: "x" }),
    create("a", { text: "one two three" }),
    create("b", { kind: "image" }),
    link("source", "a", "dependency"),
  ]);
  await world.propose([update("source", { text: "y" })]);
  const { checks } = await resultOf(world, "verify", { nodes: ["a", "b"], contains: ["Two", "four"], maxWords: 2 });
  expect(checks[0].text).toBe('It lacks "four". It has 3 words, more than 2. It is stale, through "source".');
  expect(checks[1].text).toContain("It has no file.");
  expect(await resultOf(world, "verify", { nodes: ["source"], minWords: 1 })).toMatchObject({ passed: true });
});

/** outline -> part -> summary -> cover, and outline -> sibling. */
async function story(more = []) {
  const world = await serveWithModel();
  const chain = [
    ["outline", "part"],
    ["part", "summary"],
    ["summary", "cover"],
    ["outline", "sibling"],
  ];
  await world.propose([
    ...["outline", "part", "summary", "cover", "sibling"].map((id, index) =>
      create(id, { text: `The ${id}`, x: 400 * index }),
    ),
    ...chain.map(([from, to]) => link(from, to, "dependency")),
    ...more,
  ]);
  return world;
}

const check = call("verify", { nodes: ["part"], contains: ["dragon"] });
const mend = (...nodes) =>
  call("repair", { failed: "part", revisions: nodes.map((node) => ({ node, text: "A dragon" })) });

test("a repair makes new versions of the failed node and its dependents, and leaves the rest as it was", async () => {
  const world = await story();
  const before = await canvasOf(world);
  const { run, requests } = await world.perform([check, mend("summary", "part"), say("Mended.")]);
  const canvas = await canvasOf(world);
  const next = lastResult(requests[2]).result.versions;
  expect(versions(canvas, "part")).toMatchObject([
    { text: "The part" },
    { id: next.part, text: "A dragon", choice: "selected" },
  ]);
  expect(inputsOf(canvas, next.summary).map(({ from, relation }) => [relation, from])).toEqual([
    ["lineage", "summary"],
    ["dependency", next.part],
  ]);
  for (const [id, node] of before.nodes) expect(canvas.nodes.get(id)).toEqual(node);
  expect([...staleNodes(canvas).keys()].sort()).toEqual(["cover", "summary"]);
  expect(run.feedback).toMatchObject([{ source: "check", verdict: "fail", decision: "repair" }]);
  expect((await world.admin.steps(world.id))[0]).toMatchObject({
    action: { kind: "evaluation_request" },
    repair: "repair",
  });
});

test("a repair is refused without a failure, beyond its dependents, on a lock, and over an unseen edit", async () => {
  const world = await story([lock("cover")]);
  const edited = () => world.propose([update("part", { text: "By hand" })]).then(() => mend("part"));
  await world.perform([
    mend("part"),
    check,
    mend("part", "sibling"),
    mend("outline"),
    mend("part", "cover"),
    edited,
    say("No."),
  ]);
  const codes = (await world.admin.steps(world.id)).map(({ observation }) => observation.code);
  expect(codes).toEqual(["invalid", undefined, "forbidden", "forbidden", "conflict", "conflict", undefined]);
  expect((await canvasOf(world)).nodes.size).toBe(5);
});

test("a node made by another tool can be the repair", async () => {
  const world = await story();
  const revisions = [{ node: "part", replacement: "fresh" }];
  await world.perform([
    check,
    call("create_nodes", { nodes: [{ id: "fresh" }] }),
    call("repair", { failed: "part", revisions }),
    say("Done."),
  ]);
  expect(versions(await canvasOf(world), "part")).toMatchObject([{ id: "part" }, { id: "fresh", choice: "selected" }]);
});

test.each([{ replacement: "part" }, { replacement: "sibling", text: "Lost" }])(
  "a repair with %j is refused, since it would not do what it says",
  async (revision) => {
    const world = await story();
    const revisions = [{ node: "part", ...revision }];
    const { requests } = await world.perform([check, call("repair", { failed: "part", revisions }), say("No.")]);
    expect(lastResult(requests[2])).toMatchObject({ error: "invalid", detail: expect.stringContaining("replacement") });
  },
);

test("a critic's verdict is feedback, and one without a verdict is a failure and no pass", async () => {
  const world = await story();
  const judge = call("critique", { node: "part", criteria: "Has a dragon" });
  const verdict = say('```json\n{"verdict": "fail", "evidence": "No dragon.", "suggestion": "Add one."}\n```');
  const { run, requests } = await world.perform([
    judge,
    say("Lovely!"),
    judge,
    verdict,
    call("ask", { question: "Add one?" }),
  ]);
  expect(lastResult(requests[2])).toMatchObject({ error: "failed", detail: expect.stringContaining("no verdict") });
  expect(run.feedback).toMatchObject([{ source: "critic", verdict: "fail", suggestion: "Add one.", decision: "ask" }]);
});
