import { expect } from "vitest";

/** The run, once it is no longer `running`: ended, or waiting for a person. */
export async function settled({ admin, id: main }, { id }, project = main) {
  await expect
    .poll(async () => (await admin.run(project, id)).status, { interval: 25, timeout: 100_000 })
    .not.toBe("running");
  return admin.run(project, id);
}

/** Calls one tool as a person would by its button, and returns the run. */
export const press = async (world, tool, input) => settled(world, await world.admin.runTool(world.id, tool, input));

export const canvasOf = async ({ admin, id }, project = id) => (await admin.replay(project)).canvas;

/** A barrier: `pass` waits until the test calls `open`, and `reached` resolves once something has called `pass`. */
export function gate() {
  let [open, arrive] = [];
  const opened = new Promise((resolve) => {
    open = resolve;
  });
  const reached = new Promise((resolve) => {
    arrive = resolve;
  });
  return {
    open,
    reached,
    pass() {
      arrive();
      return opened;
    },
  };
}
