import { once } from "node:events";
import { createServer, IncomingMessage, type ServerResponse } from "node:http";
import { type AddressInfo, isIPv6 } from "node:net";
import { setTimeout } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import { type Addresses, checkAddress } from "../requests/addresses.ts";
import { problem } from "../requests/problem.ts";
import type { WebSocketGateway } from "../sync/gateway.ts";

/** A download or a wait that takes longer than this is cut off by a stop. */
const GRACE_MS = 5_000;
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
  /** Takes no more requests, and waits for those in flight. */
  drain(): Promise<void>;
  close(): void;
}

export async function listen(
  app: Hono,
  gateway: WebSocketGateway,
  addresses: Addresses,
  port: number,
): Promise<Listener> {
  const { host } = addresses;
  const replies = new Set<ServerResponse>();
  const answer = getRequestListener(
    (request, env) =>
      http.listening ? app.fetch(request, env) : problem({ code: "unavailable", detail: "The server is stopping." }),
    { overrideGlobalObjects: false },
  );
  const options = { IncomingMessage: Incoming, requestTimeout: REQUEST_MS, keepAliveTimeout: KEEP_ALIVE_MS };
  const http = createServer(options, (request, reply) => {
    replies.add(reply.once("close", () => replies.delete(reply)));
    if (!http.listening) reply.shouldKeepAlive = false;
    void answer(request, reply);
  });
  http.on("upgrade", (request, stream, head) => {
    const refusal = checkAddress(addresses, request.headers);
    if (!refusal) return gateway.upgrade(request, stream, head);
    const reply = `HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n${refusal.detail}`;
    stream.on("error", () => undefined).end(reply, () => stream.destroy());
  });
  await once(http.listen(port, host), "listening");
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(http.address() as AddressInfo).port}`,
    async drain() {
      http.close();
      for (const reply of replies) reply.shouldKeepAlive = false;
      const answered = Promise.allSettled(Array.from(replies, (reply) => once(reply, "close")));
      await Promise.race([answered, setTimeout(GRACE_MS, null, { ref: false })]);
    },
    close: () => http.closeAllConnections(),
  };
}
