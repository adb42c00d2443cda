import type { Logger } from "pino";
import type { Registry } from "prom-client";
import type { Store } from "../../events/store.ts";
import type { Bridge } from "../core/bridge/bridge.ts";
import type { CommitObserver } from "../core/bridge/room.ts";
import type { KafkaSettings } from "./stream/kafka-messages.ts";
import { LiveStreams } from "./stream/live.ts";
import type { Relay } from "./stream/relay.ts";
import { measure } from "./telemetry/prometheus.ts";
import type { TracingSettings } from "./telemetry/tracing.ts";

export interface AnalyticsSettings {
  kafka?: KafkaSettings;
  tracing?: TracingSettings;
  /** A token that is valid only for `/metrics`. */
  metricsToken?: string;
}

export interface Analytics {
  relay?: Relay;
  live: LiveStreams;
  metrics: Registry;
  metricsToken?: string;
  close(): Promise<void>;
}

/** Kafka's and OpenTelemetry's libraries are loaded only by a server that uses them. */
export async function startAnalytics(
  { store, bridge, activity, log }: { store: Store; bridge: Bridge; activity: CommitObserver; log: Logger },
  { kafka, tracing, metricsToken }: AnalyticsSettings = {},
): Promise<Analytics> {
  const relay = kafka && new (await import("./stream/relay.ts")).Relay(store, kafka, log);
  const tracer = tracing && (await import("./telemetry/tracing.ts")).trace(activity, tracing, log);
  const live = new LiveStreams(store, log);
  return {
    relay,
    live,
    metrics: measure(activity, { bridge, live, relay }),
    metricsToken,
    async close() {
      live.close();
      await Promise.all([relay?.close(), tracer?.close()]);
    },
  };
}
