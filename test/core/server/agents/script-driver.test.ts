import { expect, onTestFinished, test, vi } from "vitest";
import * as z from "zod";
import { gate } from "../../../support/runs.ts";
import { serve } from "../../../support/server.ts";

test("stopping the server leaves no unhandled rejection from the calls that a script has queued", async () => {
  const unhandled = vi.fn();
  process.on("unhandledRejection", unhandled);
  onTestFinished(() => void process.off("unhandledRejection", unhandled));
  const [running, unwound] = [gate(), gate()];
  const input = z.strictObject({});
  const hang = { name: "hang", description: "Hangs.", family: "native", effects: [], input, run: running.pass };
  const script = {
    id: "queue-three",
    name: "Queue three",
    description: "Queues its steps before it waits for any.",
    input,
    async run({ call, attempt }) {
      try {
        for (const step of [call(hang, {}), call(hang, {}), attempt(hang, {})]) await step;
      } finally {
        setImmediate(unwound.pass);
      }
    },
  };
  const world = await serve({ plugins: [{ name: "acme", tools: [hang], strategies: [script] }] });
  await world.admin.startRun(world.id, { request: "Go", strategy: script.id });
  await running.reached;

  await world.stop();
  await unwound.reached;
  expect(unhandled).not.toHaveBeenCalled();
});
