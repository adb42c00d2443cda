import { EventEmitter } from "node:events";
import type { Logger } from "pino";
import type { Bucket } from "../events/bucket.ts";
import { blobOf } from "../events/chain.ts";
import type { Store } from "../events/store.ts";
import { LIMITS } from "../schema/limits.ts";
import { McpClient } from "./agents/mcp-client/client.ts";
import { mcpPlugin } from "./agents/mcp-client/tools.ts";
import { loadPlugins } from "./agents/plugins/load.ts";
import type { Plugin } from "./agents/plugins/plugin.ts";
import type { Registry } from "./agents/plugins/registry.ts";
import { openRegistry } from "./agents/plugins/registry.ts";
import { Runtime } from "./agents/runtime.ts";
import { type AgentSettings, agentSettings } from "./agents/settings/settings.ts";
import { type AnalyticsSettings, startAnalytics } from "./analytics/analytics.ts";
import { BUILT_IN } from "./built-in.ts";
import { identifier } from "./core/accounts/tokens.ts";
import { AssetFiles } from "./core/assets/files.ts";
import { Bridge } from "./core/bridge/bridge.ts";
import { RateLimit } from "./core/bridge/rate-limit.ts";
import type { CommitObserver } from "./core/bridge/room.ts";
import { purgeLeftovers } from "./core/projects/deletion.ts";
import { WarmBrowser } from "./creative/browser/browser.ts";
import { builtIn } from "./strategies/library/built-in.ts";
import { Library } from "./strategies/library/library.ts";
import { libraryHooks } from "./strategies/plugin.ts";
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
  /** Beside the built-in ones and those that the settings name. A string is a path from `data`, or a package. */
  plugins?: (Plugin | string)[];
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
  const { agents: settings = agentSettings(), log } = options;
  const warn = (message: string): void => log.warn(message);
  const plugins = await loadPlugins([...settings.plugins, ...(options.plugins ?? [])], options.data);
  const mcp = Object.entries(settings.mcp).map(([name, entry]) => new McpClient(name, entry));
  const closeMcp = async (): Promise<void> => void (await Promise.all(mcp.map((client) => client.close())));
  try {
    const registry = await openRegistry([...BUILT_IN, ...plugins, await mcpPlugin(mcp, warn)], settings, warn);
    const server = await assemble(options, settings, registry);
    return { ...server, close: () => server.close().finally(closeMcp) };
  } catch (error) {
    await closeMcp();
    throw error;
  }
}

async function assemble(options: ServerOptions, settings: AgentSettings, registry: Registry): Promise<Server> {
  const { store, host, port, log, eventsPerSecond = LIMITS.eventsPerSecond, lingerMs = 10_000 } = options;

  const manifest = blobOf(registry.manifest);
  const activity: CommitObserver = new EventEmitter();
  const bridge = new Bridge({ store, log, manifest, activity, rate: new RateLimit(eventsPerSecond) }, lingerMs);
  const files = new AssetFiles(options.data, store, options.bucket);
  const addresses = { host, publicUrl: options.publicUrl, origins: options.origins };
  const library = new Library(store, [builtIn(registry), ...(await mountLibraries(options.libraries ?? []))]);
  const hooks = libraryHooks(library, { registry, settings });
  const browser = new WarmBrowser(settings.env);
  const runtime = new Runtime({ store, bridge, files, log, settings, registry, hooks, provided: [library, browser] });
  const analytics = await startAnalytics({ store, bridge, activity, log }, options.analytics);
  const services = {
    store,
    bridge,
    files,
    runtime,
    library,
    analytics,
    addresses,
    bodyQuota: new BodyQuota(),
    identify: identifier(store, options.adminToken),
  };
  const gateway = new WebSocketGateway(bridge, services.identify, log, lingerMs);
  await files.tidy();
  await purgeLeftovers(services).catch((err) => log.warn({ err }, "What was deleted has not all been removed yet"));

  const listener = await listen(createApp(services, log), gateway, addresses, port).catch(async (error) => {
    await bridge.close();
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
      await browser.close();
      await bridge.close();
      await analytics.close();
      listener.close();
      await store.close();
    },
  };
}
