import fc from "fast-check";
import { expect, test } from "vitest";
import { Queue } from "../../../../server/core/bridge/queue.ts";

function batchesOf(submissions) {
  const [queue, batches] = [new Queue(), []];
  for (const submission of submissions) queue.add(submission, () => undefined);
  while (!queue.isEmpty) batches.push(queue.take().map(({ submission }) => submission));
  return batches;
}

test("an edit that arrives behind a flood is in the next commit", () => {
  const flood = Array.from({ length: 50_000 }, () => ({ actor: "flooder", cost: 1 }));
  const [first] = batchesOf([...flood, { actor: "calm", cost: 1 }]);
  expect([first.length, first.at(-1).actor]).toEqual([2_000, "calm"]);
});

test("everything is taken once, each actor's in order, and what fits one commit in the order of arrival", () => {
  const submission = fc.record({ actor: fc.constantFrom("a", "b", "c"), cost: fc.constantFrom(0, 1, 1, 300, 5_000) });
  const property = fc.property(fc.array(submission, { maxLength: 30 }), (given) => {
    const submissions = given.map((fields, id) => ({ ...fields, id }));
    const taken = batchesOf(submissions).flat();
    const byActor = (list) => list.toSorted((a, b) => a.actor.localeCompare(b.actor));
    expect(byActor(taken)).toEqual(byActor(submissions));
    if (given.reduce((sum, { cost }) => sum + cost, 0) < 2_000) expect(taken).toEqual(submissions);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
