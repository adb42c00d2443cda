import { expect, test } from "vitest";
import * as z from "zod";
import { childRun } from "../../../../server/strategies/solving/child-run.ts";
import { create, remove } from "../../../support/drafts.ts";
import { press } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

test("a node that is deleted while a child run's start is queued is left out, and the child still runs", async () => {
  const parent = {
    name: "parent",
    description: "Starts a child run right behind a deletion.",
    family: "native",
    effects: ["writes"],
    input: z.strictObject({}),
    async run(_input, context) {
      const input = { tool: "read_canvas" };
      const [, child] = await Promise.all([
        context.commit("delete", () => [remove("gone")]),
        childRun(context, "child", { name: "Child", request: "Read", nodes: ["kept", "gone"], driver: "tool", input }),
      ]);
      return { summary: child.status };
    },
  };
  const world = await serve({ plugins: [{ name: "acme", tools: [parent] }] });
  await world.propose([create("kept"), create("gone")]);

  const run = await press(world, "parent", {});
  expect(run.status, run.reason).toBe("succeeded");
  const started = (await world.log()).find(({ type, data }) => type === "run.started" && data.parent === run.id);
  expect(started.data.nodes).toEqual(["kept"]);
});
