import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Duplex } from "node:stream";
import { setTimeout } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Logger } from "pino";
import { notFound } from "../../../schema/refusal.ts";
import { pathWithin } from "../requests/addresses.ts";
import type { Services } from "../requests/endpoint.ts";
import { problem } from "../requests/problem.ts";
import type { WebSocketGateway } from "../sync/gateway.ts";
import { createApp } from "./app.ts";

/** A download or a wait that takes longer than this is cut off by a stop. */
const GRACE_MS = 5_000;

/** The ways in which an HTTP server passes requests to Pentimento. */
export interface Handlers {
  fetch(request: Request): Promise<Response>;
  listener(request: IncomingMessage & { originalUrl?: string }, reply: ServerResponse): void;
  upgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void;
}

interface StoppableHandlers extends Handlers {
  /** Takes no more requests, and waits for those in flight. */
  drain(): Promise<void>;
  /** Cuts off the replies that are still being sent. */
  abort(): void;
}

export function createHandlers(services: Services, gateway: WebSocketGateway, log: Logger): StoppableHandlers {
  const app = createApp(services, log);
  const { basePath } = services.addresses;
  const answers = new Set<Promise<Response>>();
  const replies = new Set<ServerResponse>();
  let isStopping = false;

  async function fetch(request: Request): Promise<Response> {
    if (isStopping) return problem({ code: "unavailable", detail: "The server is stopping." });
    if (basePath && pathWithin(basePath, new URL(request.url).pathname) === undefined) {
      return problem(notFound(`Pentimento is mounted at ${basePath}, and this request's path does not start with it.`));
    }
    const answer = Promise.resolve(app.fetch(request));
    answers.add(answer);
    return answer.finally(() => answers.delete(answer));
  }
  const respond = getRequestListener(fetch, { overrideGlobalObjects: false });

  return {
    fetch,
    listener(request, reply) {
      replies.add(reply.once("close", () => replies.delete(reply)));
      if (isStopping) reply.shouldKeepAlive = false;
      // Express and Connect take the mount path off `url`.
      request.url = request.originalUrl ?? request.url;
      void respond(request, reply);
    },
    upgrade: (request, socket, head) => gateway.upgrade(request, socket, head),
    async drain() {
      isStopping = true;
      for (const reply of replies) reply.shouldKeepAlive = false;
      const answered = Promise.allSettled([...answers, ...Array.from(replies, (reply) => once(reply, "close"))]);
      const grace = new AbortController();
      await Promise.race([answered, setTimeout(GRACE_MS, null, grace)]).finally(() => grace.abort());
    },
    abort() {
      for (const reply of replies) reply.destroy();
    },
  };
}
