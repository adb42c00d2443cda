import { Counter, exponentialBuckets, Gauge, Histogram, Registry } from "prom-client";
import { RefusalCode } from "../../../schema/refusal.ts";
import type { RelayStatus } from "../../../schema/stream.ts";
import type { Bridge } from "../../core/bridge/bridge.ts";
import type { CommitObserver } from "../../core/bridge/room.ts";
import type { LiveStreams } from "../stream/live.ts";
import type { Relay } from "../stream/relay.ts";
import { endedRuns } from "./ended-runs.ts";

type Reading = () => number | Promise<number>;

/** No label holds a project, an actor or anything that a user typed, so the number of series is bounded. */
export function measure(
  activity: CommitObserver,
  { bridge, live, relay }: { bridge: Bridge; live: LiveStreams; relay?: Relay },
): Registry {
  const registry = new Registry();
  const named = (name: string, help: string) => ({ name: `pentimento_${name}`, help, registers: [registry] });
  const counter = (name: string, help: string, ...labelNames: string[]): Counter =>
    new Counter({ ...named(name, help), labelNames });
  const gauge = (name: string, help: string, read: Reading): Gauge =>
    new Gauge({
      ...named(name, help),
      async collect() {
        this.set(await read());
      },
    });
  const total = (name: string, help: string, read: Reading): Counter =>
    new Counter({
      ...named(name, help),
      async collect() {
        const value = await read();
        this.reset();
        this.inc(value);
      },
    });

  const commits = new Histogram({
    ...named("commit_seconds", "Time to decide and store one group of proposals"),
    buckets: exponentialBuckets(0.0005, 2, 14),
  });
  const events = counter("events_total", "Events committed in rooms");
  const accepted = counter("proposals_accepted_total", "Proposals accepted");
  const refusals = counter("refusals_total", "Proposals refused", "code");
  const steps = counter("steps_total", "Steps of runs that have ended, by `ok` or their failure", "outcome");
  const runs = counter("runs_total", "Runs that have ended", "status");
  const tokens = counter("model_tokens_total", "Tokens that models read and wrote");
  const spend = counter("spend_usd_total", "US dollars spent on calls that have a price");
  for (const code of RefusalCode.options) refusals.inc({ code }, 0);

  activity.on("answered", (receipts) => {
    const refused = receipts.filter((receipt) => !receipt.accepted);
    accepted.inc(receipts.length - refused.length);
    for (const { code } of refused) refusals.inc({ code });
  });
  activity.on("stored", (stored) => {
    commits.observe(stored.seconds);
    events.inc(stored.events.length);
    for (const { type, data } of stored.events) {
      if (type === "step.ended") {
        steps.inc({ outcome: data.failure ?? "ok" });
        spend.inc(data.usd ?? 0);
      } else if (type === "model.answered") {
        tokens.inc(data.cost.tokens);
        spend.inc(data.cost.usd ?? 0);
      }
    }
    for (const { status } of endedRuns(stored)) runs.inc({ status });
  });

  gauge("rooms", "Projects that are open in memory", () => bridge.openRooms);
  gauge("live_streams", "Open server-sent streams", () => live.size);
  gauge("resident_memory_bytes", "The server's resident memory", () => process.memoryUsage.rss());
  total("cpu_seconds_total", "The server's processor time", () => {
    const { user, system } = process.cpuUsage();
    return (user + system) / 1e6;
  });
  if (!relay) return registry;

  // The metrics of one scrape are collected together, and share one look at the log.
  let looking: Promise<RelayStatus> | undefined;
  const status = (): Promise<RelayStatus> => (looking ??= relay.status().finally(() => (looking = undefined)));
  const of =
    (field: Exclude<keyof RelayStatus, "error">): Reading =>
    async () =>
      (await status())[field];
  gauge("relay_lag_events", "Events that the broker has not acknowledged", of("lag"));
  gauge("relay_lag_seconds", "The age of the oldest such event", of("lagSeconds"));
  total("relay_records_total", "Records published", of("published"));
  total("relay_oversized_total", "Records published as a reference", of("oversized"));
  total("relay_failures_total", "Attempts to read or publish that failed", of("failures"));
  return registry;
}
