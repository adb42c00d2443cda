import type { IncomingMessage } from "node:http";
import { unescape as decodePath } from "node:querystring";
import type { Duplex } from "node:stream";
import type { Logger } from "pino";
import { WebSocketServer } from "ws";
import { LIMITS } from "../../../schema/limits.ts";
import type { Identify } from "../../core/accounts/tokens.ts";
import type { Bridge } from "../../core/bridge/bridge.ts";
import { RefCountedCache } from "../../platform/ref-counted-cache.ts";
import type { AwarenessRelay } from "./awareness-relay.ts";
import type { Channel } from "./channel.ts";
import { type Admit, ClientConnection } from "./client-connection.ts";
import { type Dialect, hocuspocus, yWebsocket } from "./dialects.ts";
import { EventWindow } from "./event-window.ts";
import { Outbox } from "./outbox.ts";

function dialectOf(target: string): Dialect | undefined {
  const url = URL.parse(target, "http://localhost");
  if (url?.pathname.replace(/\/$/, "") === "/sync") return hocuspocus;
  if (!url?.pathname.startsWith("/yjs/")) return undefined;
  return yWebsocket(decodePath(url.pathname.slice("/yjs/".length)), url.searchParams.get("token") ?? undefined);
}

/** The WebSocket endpoints: Hocuspocus at `/sync` and y-websocket at `/yjs`. */
export class WebSocketGateway {
  readonly #sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: LIMITS.frameBytes });
  readonly #clients = new Set<ClientConnection>();
  /** An event window closes with its last client, because only its clients' sessions keep its room open. */
  readonly #windows = new RefCountedCache<Channel>(0);
  readonly #outboxes: RefCountedCache<Channel>;
  readonly #bridge: Bridge;
  readonly #identify: Identify;
  readonly #log: Logger;

  constructor(bridge: Bridge, identify: Identify, log: Logger, lingerMs: number) {
    this.#bridge = bridge;
    this.#identify = identify;
    this.#log = log;
    this.#outboxes = new RefCountedCache(lingerMs);
    const awarenessOf = (project: string): AwarenessRelay | undefined => this.#windows.peek(project)?.presence;
    bridge.store.peers?.events
      .on("arrival", ({ project }) => awarenessOf(project)?.announceAll())
      .on("presence", ({ project, ...update }) => awarenessOf(project)?.receiveRemote(update))
      .on("run", ({ project, run, state }) => awarenessOf(project)?.relay(run, state));
  }

  get openDocuments(): number {
    return this.#windows.size + this.#outboxes.size;
  }

  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void {
    const dialect = dialectOf(request.url ?? "");
    if (!dialect) {
      stream
        .on("error", () => undefined)
        .end("HTTP/1.1 404 Not Found\r\nConnection: close\r\n\r\n", () => stream.destroy());
      return;
    }
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const client = new ClientConnection(socket, stream, dialect, this.#admit, this.#log);
      this.#clients.add(client);
      socket.on("close", () => this.#clients.delete(client));
    });
  }

  readonly #admit: Admit = async (name, token) => {
    const identity = await this.#identify(token);
    const [project = "", outbox] = name.split("/outbox/");
    const openSession = () => this.#bridge.openSession(identity, project);
    const session = await openSession();
    try {
      const channel = await (outbox === undefined
        ? this.#windows.acquire(project, () => EventWindow.open(this.#bridge.store, session.room))
        : this.#outboxes.acquire(`${session.actor}/${name}`, async () => new Outbox(name, await openSession())));
      return { session, channel };
    } catch (error) {
      session.close();
      throw error;
    }
  };

  async close(): Promise<void> {
    this.#sockets.close();
    await Promise.all(Array.from(this.#clients, (client) => client.finish()));
    await Promise.all([this.#windows.close(), this.#outboxes.close()]);
  }
}
