import { expect, test } from "vitest";
import { serve } from "../../../../support/server.ts";

test("when presence exceeds its bandwidth, peers skip to each client's latest state, and nobody who left comes back", async () => {
  const world = await serve();
  const [watcher, stayer, leaver] = [await world.join(), await world.join(), await world.join()];
  await expect.poll(() => watcher.peers.length).toBe(2);
  const seen = new Set();
  watcher.on("presence", () => seen.add(watcher.peers.find(({ user }) => user.actor === stayer.me.actor)?.cursor?.x));
  const selection = Array(500).fill("x".repeat(100));
  for (let x = 1; x <= 100; x++) {
    for (const client of [stayer, leaver]) client.setPresence({ cursor: { x, y: 0 }, selection });
  }
  leaver.close();
  await expect.poll(() => watcher.peers.map(({ cursor }) => cursor?.x)).toEqual([100]);
  expect(seen.size).toBeLessThan(100);
});
