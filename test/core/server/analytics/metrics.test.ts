import { once } from "node:events";
import { createServer } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { readAnalyticsSettings } from "../../../../server/analytics/settings.ts";
import { create, move } from "../../../support/drafts.ts";
import { makes, serveScripted } from "../../../support/scripted.ts";
import { ADMIN_TOKEN, serve } from "../../../support/server.ts";

const scrape = ({ url }, token) => fetch(`${url}/metrics`, { headers: token && { authorization: `Bearer ${token}` } });

async function samplesOf(world) {
  const lines = (await (await scrape(world, ADMIN_TOKEN)).text()).matchAll(/^pentimento_(\S+) (\S+)$/gm);
  return Object.fromEntries([...lines].map(([, name, value]) => [name, Number(value)]));
}

test("metrics count commits, rooms, refusals, steps and runs", async () => {
  const world = await serveScripted();
  await world.join({ token: ADMIN_TOKEN });
  await world.propose([create("a"), create("b")]);
  await world.propose([move("nothing", 1, 1)]);
  await world.propose([{ type: "nonsense" }]);

  expect(await samplesOf(world)).toMatchObject({
    commit_seconds_count: 1,
    events_total: 2,
    proposals_accepted_total: 1,
    rooms: 1,
    'refusals_total{code="conflict"}': 1,
    'refusals_total{code="invalid"}': 1,
    'refusals_total{code="forbidden"}': 0,
  });
  await world.act([makes("c"), ["no_such_tool", {}]]);
  expect(await samplesOf(world)).toMatchObject({
    'steps_total{outcome="ok"}': 1,
    'steps_total{outcome="not_found"}': 1,
    'runs_total{status="succeeded"}': 1,
  });
});

test("metrics are for the administrator and the metrics token, which opens nothing else", async () => {
  const world = await serve({ analytics: { metricsToken: "scraper" } });
  const { token } = await world.invite({ role: "owner" });

  const answers = await Promise.all([undefined, token, "scraper"].map((each) => scrape(world, each)));

  expect(answers.map(({ status }) => status)).toEqual([401, 403, 200]);
  expect((await world.http("GET", "/projects", { token: "scraper" })).status).toBe(401);
  expect((await world.http("GET", "/relay", { token })).status).toBe(403);
  expect((await world.http("GET", "/relay")).body.detail).toContain("KAFKA_BROKERS");
});

test("a server starts, commits and stops while its broker refuses connections, and reports the lag", async () => {
  const closed = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(closed, "listening");
  onTestFinished(() => void closed.close());
  const world = await serve({
    analytics: readAnalyticsSettings({ KAFKA_BROKERS: `127.0.0.1:${closed.address().port}` }),
  });

  expect(await world.propose([create("a")])).toMatchObject({ accepted: true });

  await expect.poll(async () => (await world.http("GET", "/relay")).body.error).toMatch(/connection/i);
  expect(await samplesOf(world)).toMatchObject({ relay_lag_events: 3, relay_records_total: 0 });
  expect((await world.http("POST", "/relay/backfills", { json: { project: "nothing" } })).status).toBe(404);
});

test.each([
  [{ KAFKA_BROKERS: "kafka://127.0.0.1" }, "KAFKA_BROKERS must be HOST:PORT"],
  [{ KAFKA_SASL_USERNAME: "relay" }, "KAFKA_SASL_USERNAME is set, so KAFKA_SASL_MECHANISM must be too"],
  [{ KAFKA_SASL_MECHANISM: "GSSAPI" }, "KAFKA_SASL_MECHANISM must be PLAIN"],
  [{ KAFKA_TLS: "perhaps" }, "KAFKA_TLS must be true or false"],
  [{ KAFKA_TLS_CA: "no-such-file.pem" }, "KAFKA_TLS_CA must name a PEM file"],
  [{ KAFKA_TLS_CA: "package.json" }, "package.json is not one"],
  [{ OTEL_EXPORTER_OTLP_ENDPOINT: "127.0.0.1:4317" }, "OTEL_EXPORTER_OTLP_ENDPOINT must be an http"],
])("%o is refused by name", (variables, message) => {
  expect(() => readAnalyticsSettings({ KAFKA_BROKERS: "127.0.0.1:9092", ...variables })).toThrow(message);
});
