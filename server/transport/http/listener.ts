import { once } from "node:events";
import { createServer, IncomingMessage } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import type { Handlers } from "./handlers.ts";

/** An upload may take longer than Node's five minutes for a whole request. */
const REQUEST_MS = 3_600_000;
/** Longer than a load balancer keeps an idle connection, so that it never sends on one that is just closing. */
const KEEP_ALIVE_MS = 75_000;

/**
 * Java's client and `curl --http2` offer `Upgrade: h2c` with ordinary requests. Node would take every such request from
 * the routes, and before 22.21 it has no option to decline, so a request counts as an upgrade only to WebSocket.
 */
class Incoming extends IncomingMessage {
  declare offersUpgrade: boolean | null;

  get upgrade(): boolean {
    return this.offersUpgrade === true && this.headers.upgrade?.toLowerCase() === "websocket";
  }

  set upgrade(isOffered: boolean | null) {
    this.offersUpgrade = isOffered;
  }
}

export interface Listener {
  url: string;
  /** Takes no more connections. */
  stop(): void;
  closeConnections(): void;
}

export async function listen({ listener, upgrade }: Handlers, host: string, port: number): Promise<Listener> {
  const options = { IncomingMessage: Incoming, requestTimeout: REQUEST_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const http = createServer(options, listener).on("upgrade", upgrade);
  await once(http.listen(port, host), "listening");
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`,
    stop: () => void http.close(),
    closeConnections: () => http.closeAllConnections(),
  };
}
