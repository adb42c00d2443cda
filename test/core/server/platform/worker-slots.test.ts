import { expect, test, vi } from "vitest";
import { withWorkerSlot } from "../../../../server/platform/workers/slots.ts";

test("a job that is aborted just after it got a slot is not started, and the slot is freed", async () => {
  const work = vi.fn(async () => "done");
  // More rounds than there are slots, so a slot that leaked would block the last call.
  for (let round = 0; round < 5; round++) {
    const controller = new AbortController();
    const job = withWorkerSlot(work, controller.signal);
    controller.abort(new Error("Stopped."));
    await expect(job).rejects.toThrow("Stopped.");
  }
  expect(work).not.toHaveBeenCalled();
  expect(await withWorkerSlot(work)).toBe("done");
});
