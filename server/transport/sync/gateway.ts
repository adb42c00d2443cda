import type { IncomingMessage } from "node:http";
import { unescape as decodePath } from "node:querystring";
import type { Duplex } from "node:stream";
import type { Logger } from "pino";
import { WebSocketServer } from "ws";
import { LIMITS } from "../../../schema/limits.ts";
import type { Identity } from "../../core/accounts/tokens.ts";
import type { Bridge } from "../../core/bridge/bridge.ts";
import { RefCountedCache } from "../../platform/ref-counted-cache.ts";
import { type Addresses, checkAddress, pathWithin } from "../requests/addresses.ts";
import type { Authenticate } from "../requests/authenticate.ts";
import type { Services } from "../requests/endpoint.ts";
import type { AwarenessRelay } from "./awareness-relay.ts";
import type { Channel } from "./channel.ts";
import { type Admit, ClientConnection } from "./client-connection.ts";
import { type Dialect, hocuspocus, yWebsocket } from "./dialects.ts";
import { EventWindow } from "./event-window.ts";
import { Outbox } from "./outbox.ts";

function dialectOf(basePath: string, target: string): Dialect | undefined {
  const url = URL.parse(target, "http://localhost");
  const path = url && pathWithin(basePath, url.pathname);
  if (path?.replace(/\/$/, "") === "/sync") return hocuspocus;
  if (!path?.startsWith("/yjs/")) return undefined;
  return yWebsocket(decodePath(path.slice("/yjs/".length)), url?.searchParams.get("token") ?? undefined);
}

function refuse(stream: Duplex, status: string, detail = ""): void {
  stream
    .on("error", () => undefined)
    .end(`HTTP/1.1 ${status}\r\nConnection: close\r\n\r\n${detail}`, () => stream.destroy());
}

const headersOf = ({ headers }: IncomingMessage): Headers =>
  new Headers(Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]));

/** The WebSocket endpoints: Hocuspocus at `/sync` and y-websocket at `/yjs`. */
export class WebSocketGateway {
  readonly #sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: LIMITS.frameBytes });
  readonly #clients = new Set<ClientConnection>();
  /** An event window closes with its last client, because only its clients' sessions keep its room open. */
  readonly #windows = new RefCountedCache<Channel>(0);
  readonly #outboxes: RefCountedCache<Channel>;
  readonly #bridge: Bridge;
  readonly #identify: Authenticate;
  readonly #addresses: Addresses;
  readonly #log: Logger;

  constructor({ bridge, identify, addresses }: Services, log: Logger, lingerMs: number) {
    this.#bridge = bridge;
    this.#identify = identify;
    this.#addresses = addresses;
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
    const refusal = checkAddress(this.#addresses, request.headers);
    if (refusal) return void refuse(stream, "403 Forbidden", refusal.detail);
    const dialect = dialectOf(this.#addresses.basePath, request.url ?? "");
    if (!dialect) return void refuse(stream, "404 Not Found");
    this.#sockets.handleUpgrade(request, stream, head, (socket) => {
      const admit: Admit = async (name, token) => this.#admit(await this.#identify(token, headersOf(request)), name);
      const client = new ClientConnection(socket, stream, dialect, admit, this.#log);
      this.#clients.add(client);
      socket.on("close", () => this.#clients.delete(client));
    });
  }

  async #admit(identity: Identity, name: string): ReturnType<Admit> {
    const [project = "", outbox] = name.split("/outbox/");
    const openSession = () => this.#bridge.openSession(identity, project);
    const session = await openSession();
    try {
      if (outbox === undefined) session.beginReading();
      const channel = await (outbox === undefined
        ? this.#windows.acquire(project, () => EventWindow.open(this.#bridge.store, session.room))
        : this.#outboxes.acquire(`${session.actor}/${name}`, async () => new Outbox(name, await openSession())));
      return { session, channel };
    } catch (error) {
      session.close();
      throw error;
    }
  }

  async close(): Promise<void> {
    this.#sockets.close();
    await Promise.all(Array.from(this.#clients, (client) => client.finish()));
    await Promise.all([this.#windows.close(), this.#outboxes.close()]);
  }
}
