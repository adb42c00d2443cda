import fc from "fast-check";
import { expect, test } from "vitest";
import { verifyStream } from "../../../../events/verify.ts";
import { reaches } from "../../../../projections/canvas/graph.ts";
import { toSnapshot } from "../../../../projections/canvas/snapshot.ts";
import { isAcyclic } from "../../../../schema/edge.ts";
import { LoggedEvent } from "../../../../schema/events.ts";
import { TrajectoryRow } from "../../../../schema/trajectory.ts";
import { comment, create, link } from "../../../support/drafts.ts";
import { call, calls, say, serveWithModel } from "../../../support/model.ts";
import { canvasOf, settled } from "../../../support/runs.ts";

const IDS = ["a", "b", "c", "new", "kept", "__proto__"];
const STEPS = 120;

/** Arguments that mostly fit a JSON Schema, with a few ids so that calls meet each other. */
function fitting(schema) {
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "string")
    return fc.oneof(
      { weight: 9, arbitrary: fc.constantFrom(...IDS.slice(0, 5)) },
      fc.constantFrom("", "\ud800", "\0", "__proto__"),
    );
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array") return fc.array(fitting(schema.items), { minLength: 1, maxLength: 2 });
  if (schema.type !== "object") return fc.constantFrom(0, 3, 1e9, -1);
  const fields = Object.entries(schema.properties ?? {}).map(([name, field]) => [
    name,
    schema.required?.includes(name)
      ? fitting(field)
      : fc.oneof({ weight: 2, arbitrary: fc.constant(undefined) }, fitting(field)),
  ]);
  return fc.record(Object.fromEntries(fields));
}

test.each([1, 2, 3])(
  "a model that calls at random leaves a valid canvas, within its grant (seed %i)",
  async (seed) => {
    const world = await serveWithModel();
    await world.propose([
      ...["a", "b", "c", "kept"].map((id) => create(id, { text: id })),
      link("a", "b", "dependency"),
      comment("c", "a"),
    ]);
    const [before, watcher] = [await canvasOf(world), await world.join()];
    const tools = (await world.admin.manifest(world.id)).manifest.tools.filter(
      ({ name, family }) =>
        family === "canvas" || ["repair", "verify", "give_feedback", "checkpoint", "load_skill"].includes(name),
    );
    const oneCall = fc.oneof(
      ...tools.map(({ name, input }) =>
        fc.tuple(fc.constant(name), fc.oneof({ weight: 9, arbitrary: fitting(input) }, fc.json(), fc.string())),
      ),
    );
    const turns = fc
      .sample(fc.array(oneCall, { minLength: 6, maxLength: 6 }), { seed, numRuns: STEPS / 6 + 1 })
      .map((pairs) => calls(...pairs));
    const { run } = await world.perform(turns, {
      grant: { nodes: ["a", "b", "c"], approve: [], budget: { steps: STEPS } },
    });

    expect(run).toMatchObject({ status: "failed", spent: { steps: STEPS } });
    const canvas = await canvasOf(world);
    expect(canvas.nodes.get("kept")).toEqual(before.nodes.get("kept"));
    for (const { from, to, relation } of canvas.edges.values()) {
      expect([
        canvas.nodes.has(from),
        canvas.nodes.has(to),
        isAcyclic(relation) && reaches(canvas, to, from, relation),
      ]).toEqual([true, true, false]);
    }
    for (const event of await world.log()) LoggedEvent.parse(event);
    const { store } = world.server;
    for await (const fault of verifyStream(store, await store.stream(world.id))) expect.fail(fault);
    await expect.poll(() => toSnapshot(watcher.confirmed)).toEqual(toSnapshot(canvas));

    const rows = (await world.admin.steps(world.id)).map((row) => TrajectoryRow.parse(row));
    expect(rows.filter(({ observation }) => observation.code === "failed")).toEqual([]);
    expect(rows.filter(({ action }) => action.events.length > 0).length).toBeGreaterThan(8);

    await world.admin.undoRun(world.id, run.id);
    expect(await world.admin.diff(world.id, before.seq)).toMatchObject({ nodes: [], edges: [] });
  },
  120_000,
);

test.each([
  ["only fails", (index) => call(`tool_${index}`)],
  ["repeats itself", () => call("read_canvas")],
])("a model that %s is stopped long before its budget", async (_, turn) => {
  const world = await serveWithModel();
  const { run, requests } = await world.perform([
    ...Array.from({ length: 30 }, (_, index) => turn(index)),
    say("Done."),
  ]);
  expect([run.status, requests.length]).toEqual(["failed", 6]);
});

test("extremely nested arguments are refused, and the trajectory can still be read", async () => {
  const world = await serveWithModel();
  const nested = `{"nodes":[{"params":{"a":${"[".repeat(20_000)}${"]".repeat(20_000)}}}]}`;
  const requests = world.model.plays([call("create_nodes", nested), say("No.")], { chunkSize: 10_000 });
  expect([(await settled(world, await world.begin())).status, requests.length]).toEqual(["succeeded", 2]);
  expect((await world.admin.steps(world.id))[0]).toMatchObject({
    action: { arguments: nested },
    observation: { code: "invalid" },
  });
});
