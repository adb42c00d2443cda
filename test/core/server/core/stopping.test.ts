import { expect, test } from "vitest";
import { create } from "../../../support/drafts.ts";
import { hocuspocus } from "../../../support/providers.ts";
import { serve } from "../../../support/server.ts";
import { faultyStorage } from "../../../support/storage.ts";

async function stoppingDuring(propose) {
  const storage = faultyStorage();
  const world = await serve(storage);
  const client = hocuspocus(world);
  await client.synced();
  const held = storage.holdNext();
  const answer = propose(world, client);
  await held;

  const stopped = world.stop();
  await expect
    .poll(() =>
      fetch(`${world.url}/healthz`).then(
        ({ status }) => status,
        () => 503,
      ),
    )
    .toBe(503);
  storage.release();
  await stopped;
  return { answer: await answer, client };
}

test("a stop answers the request whose commit is in flight", async () => {
  const { answer } = await stoppingDuring((world) => world.propose([create("a")]));
  expect(answer).toMatchObject({ accepted: true, seq: 3 });
});

test("a stop sends a socket its receipts and their events, and then tells it to come back", async () => {
  const { answer, client } = await stoppingDuring((_world, client) =>
    client.propose({ id: "p", events: [create("a")] }),
  );
  expect([answer, client.events().at(-1)]).toMatchObject([[{ accepted: true, seq: 3 }], { seq: 3 }]);
  await expect.poll(() => client.closes[0]).toBe(1012);
});
