import { serveStatic } from "@hono/node-server/serve-static";
import { type Context, Hono } from "hono";
import { compress } from "hono/compress";
import type { Logger } from "pino";
import { GuestComment } from "../../../../schema/publication-api.ts";
import { notFound, parseOrRefuse, Refused } from "../../../../schema/refusal.ts";
import { addGuestComment, CLOSED_TO_COMMENTS, reviewOf } from "../../../creative/publishing/guests.ts";
import { PACKAGE_ROOT } from "../../../platform/package.ts";
import { checkAddress, hostOf, PUBLISHED, publishedUrl } from "../../requests/addresses.ts";
import { readJson } from "../../requests/body.ts";
import type { Services } from "../../requests/endpoint.ts";
import { problem } from "../../requests/problem.ts";
import { servePublished } from "./files.ts";
import { guestNameIn, rememberGuestName } from "./guest-name.ts";
import { noticePage } from "./pages.ts";
import { INERT_POLICY, SHARED_HEADERS } from "./policy.ts";
import { withoutReasons, withPublication } from "./visit.ts";

const COMMENT_BYTES = 128 * 1024;
const NO_SUCH_PAGE = notFound("There is no such page");

const secretIn = ({ req }: Context): string => req.param("secret") ?? "";

function failureOf(error: Error, context: Context, log: Logger): Response {
  // The path holds the link's secret, so it is not logged.
  if (!(error instanceof Refused)) log.error({ err: error }, "A request for a publication failed");
  const refusal =
    error instanceof Refused ? error : ({ code: "internal", detail: "This cannot be shown now" } as const);
  const reply = problem(refusal);
  if (context.req.path.endsWith("/comments")) return reply;
  const advice =
    reply.status >= 500 ? "Try again in a moment." : "Check the address, or ask its sender for a new link.";
  const headers = { "content-type": "text/html; charset=utf-8" };
  return new Response(noticePage(refusal.detail, advice), { status: reply.status, headers });
}

/** All that the holder of a link can reach. It takes no token and no cookie. */
export function createPublished(services: Services, log: Logger): Hono {
  const { addresses, editions, bodyQuota } = services;
  const published = new Hono();
  published.use(async (context, next) => {
    // The pages are sandboxed and send the origin "null", so only the host is checked.
    const refusal = checkAddress(addresses, { host: hostOf(context.req.raw) });
    if (refusal) return problem(refusal);
    await next();
    for (const [name, value] of Object.entries(SHARED_HEADERS)) context.header(name, value);
    if (!context.res.headers.has("content-security-policy")) context.header("content-security-policy", INERT_POLICY);
  });

  published.get(
    "/static/*",
    compress(),
    serveStatic({ root: PACKAGE_ROOT, rewriteRequestPath: (path) => `dist/published/${path.split("/").at(-1)}` }),
  );

  published.get("/:secret/comments", (context) =>
    withPublication(services, secretIn(context), async (room, publication) => {
      if (!publication.comments) throw new Refused(CLOSED_TO_COMMENTS);
      return context.json(reviewOf(room.canvas, publication));
    }),
  );

  published.post("/:secret/comments", (context) =>
    withPublication(services, secretIn(context), (room, publication) =>
      bodyQuota.during(`link ${publication.id}`, context.req.raw, async (readBody) => {
        if (!publication.comments) throw new Refused(CLOSED_TO_COMMENTS);
        const comment = parseOrRefuse(GuestComment, await readJson(() => readBody(COMMENT_BYTES)));
        const { parts } = await withoutReasons(editions.of(room, publication).then((edition) => edition.contents()));
        await addGuestComment(room, publication, parts, comment);
        return context.json(reviewOf(room.canvas, publication), 201);
      }),
    ),
  );

  published.get("/:secret/*", (context) =>
    withPublication(services, secretIn(context), async (room, publication) => {
      const { raw: request, path } = context.req;
      const [url = "", statics = ""] = [secretIn(context), "static"].map((name) =>
        publishedUrl(addresses, request, name),
      );
      const below = path.slice(PUBLISHED.length + 1).match(/\/(.*)/s)?.[1];
      if (below === undefined) return context.redirect(url);
      if (below === "comments/author" && publication.comments) return rememberGuestName(context, url);
      const guest = guestNameIn(context);
      const serving = editions
        .of(room, publication)
        .then((edition) => servePublished(publication, edition, { request, url, statics, path: below, guest }));
      return (await withoutReasons(serving)) ?? Promise.reject(new Refused(NO_SUCH_PAGE));
    }),
  );

  published.all("*", () => Promise.reject(new Refused(NO_SUCH_PAGE)));
  published.onError((error, context) => failureOf(error, context, log));
  return published;
}
