import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import type { Bucket } from "../events/bucket.ts";
import { blobOf } from "../events/chain.ts";
import type { Store } from "../events/store.ts";
import { LIMITS } from "../schema/limits.ts";
import { openRegistry } from "./agents/plugins/registry.ts";
import type { Script } from "./agents/plugins/script.ts";
import type { Tool } from "./agents/plugins/tool.ts";
import { Runtime } from "./agents/runtime.ts";
import { type AgentSettings, agentSettings } from "./agents/settings/settings.ts";
import { type AnalyticsSettings, startAnalytics } from "./analytics/analytics.ts";
import { identifier } from "./core/accounts/tokens.ts";
import { AssetFiles } from "./core/assets/files.ts";
import { Bridge } from "./core/bridge/bridge.ts";
import { RateLimit } from "./core/bridge/rate-limit.ts";
import type { CommitObserver } from "./core/bridge/room.ts";
import { purgeLeftovers } from "./core/projects/deletion.ts";
import { builtIn } from "./strategies/library/built-in.ts";
import { Library } from "./strategies/library/library.ts";
import { mountLibraries } from "./strategies/sharing/bundle.ts";
import { createApp } from "./transport/http/app.ts";
import { listen } from "./transport/http/listener.ts";
import type { Addresses } from "./transport/requests/addresses.ts";
import { BodyQuota } from "./transport/requests/body-quota.ts";
import type { Services } from "./transport/requests/endpoint.ts";
import { WebSocketGateway } from "./transport/sync/gateway.ts";

export interface ServerOptions extends Addresses {
  /** The server closes it when it stops. */
  store: Store;
  /** Where files are kept, if not in `data`. */
  bucket?: Bucket;
  data: string;
  port: number;
  log: Logger;
  adminToken?: string;
  eventsPerSecond?: number;
  /** How long a project stays in memory after its last visitor. */
  lingerMs?: number;
  /** Models, prices, outside MCP servers and skills. Without it there is no model. */
  agents?: AgentSettings;
  /** Kafka, tracing and the metrics token. */
  analytics?: AnalyticsSettings;
  /** Offered beside the built-in ones. */
  tools?: Tool[];
  scripts?: Script[];
  /** The files of library bundles, to mount read-only. */
  libraries?: string[];
}

export interface Server extends Services {
  url: string;
  gateway: WebSocketGateway;
  /** Resolves if the log turns out to have lost events that this server saw. It must then be started anew. */
  rewound: Promise<Error>;
  /** Stops listening, answers what is in flight, hands its jobs over, and closes the store. */
  close(): Promise<void>;
}

export async function startServer(options: ServerOptions): Promise<Server> {
  const { store, host, port, log, eventsPerSecond = LIMITS.eventsPerSecond, lingerMs = 10_000 } = options;
  const { agents: settings = agentSettings() } = options;
  const registry = await openRegistry(settings, options);
  const manifest = blobOf(registry.manifest);
  const activity: CommitObserver = new EventEmitter();
  const bridge = new Bridge({ store, log, manifest, activity, rate: new RateLimit(eventsPerSecond) }, lingerMs);
  const files = new AssetFiles(options.data, store, options.bucket);
  const addresses = { host, publicUrl: options.publicUrl, origins: options.origins };
  const library = new Library(store, [builtIn(registry), ...(await mountLibraries(options.libraries ?? []))]);
  const runtime = new Runtime({ store, bridge, files, log, settings, registry, library });
  const analytics = await startAnalytics({ store, bridge, activity, log }, options.analytics);
  const services = {
    store,
    bridge,
    files,
    runtime,
    analytics,
    addresses,
    bodyQuota: new BodyQuota(),
    identify: identifier(store, options.adminToken),
  };
  const gateway = new WebSocketGateway(bridge, services.identify, log, lingerMs);
  await files.tidy();
  await purgeLeftovers(services).catch((err) => log.warn({ err }, "What was deleted has not all been removed yet"));

  const listener = await listen(createApp(services, log), gateway, addresses, port).catch(async (error) => {
    await Promise.all([registry.close(), bridge.close()]);
    throw error;
  });
  const rewound = new Promise<Error>((resolve) => activity.once("rewound", resolve));
  await runtime.resume();
  analytics.relay?.start();
  return {
    ...services,
    gateway,
    url: listener.url,
    rewound,
    async close() {
      analytics.live.close();
      await Promise.all([listener.drain(), gateway.close()]);
      await runtime.close();
      await bridge.close();
      await analytics.close();
      listener.close();
      await store.close();
    },
  };
}
