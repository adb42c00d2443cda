import { createRequire } from "node:module";
import { expect, test } from "vitest";
import { freePorts } from "../../../support/ports.ts";
import { serve } from "../../../support/server.ts";

test("a relay loads no part of kafkajs into its host's thread, and still reports why it cannot publish", async () => {
  const [port] = await freePorts(1);
  const world = await serve({ analytics: { kafka: { brokers: [`127.0.0.1:${port}`], topicPrefix: "test" } } });
  const { relay } = world.server.analytics;
  await expect.poll(async () => (await relay.status()).error).toMatch(/ECONNREFUSED/);
  const loaded = Object.keys(createRequire(import.meta.url).cache);
  expect(loaded.some((path) => path.includes("better-sqlite3"))).toBe(true);
  expect(loaded.filter((path) => path.includes("kafkajs"))).toEqual([]);
});
