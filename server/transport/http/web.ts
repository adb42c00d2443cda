import { join } from "node:path";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono, type MiddlewareHandler } from "hono";
import { compress } from "hono/compress";
import { PACKAGE_ROOT } from "../../platform/package.ts";

const BUILT = "dist/web";

/** React Flow and CodeMirror place things with inline styles. Nothing inline may run. */
const APP_POLICY = [
  "default-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' blob: data:",
  "object-src 'none'",
  "base-uri 'none'",
  "form-action 'self'",
  "frame-ancestors 'self'",
].join("; ");

/** A page node's own script runs here: in an origin of its own, and with no way to the network. */
const PREVIEW_POLICY = [
  "sandbox allow-scripts",
  "default-src 'none'",
  "script-src 'unsafe-inline'",
  "style-src 'unsafe-inline'",
  "img-src data: blob:",
  "media-src data: blob:",
  "font-src data:",
  "form-action 'none'",
].join("; ");

const withHeaders =
  (headers: Record<string, string>): MiddlewareHandler =>
  (context, next) => {
    for (const [name, value] of Object.entries(headers)) context.header(name, value);
    return next();
  };

export function createWeb(): Hono {
  const page = (file: string, policy: string): [MiddlewareHandler, MiddlewareHandler] => [
    withHeaders({ "content-security-policy": policy, "cache-control": "no-cache" }),
    serveStatic({ path: join(PACKAGE_ROOT, BUILT, file) }),
  ];
  const web = new Hono();
  web.get(
    "/static/*",
    compress(),
    serveStatic({
      root: PACKAGE_ROOT,
      rewriteRequestPath: (path) => BUILT + path,
      onFound: (_path, context) => context.header("cache-control", "public, max-age=31536000, immutable"),
    }),
  );
  web.get("/preview.html", ...page("preview.html", PREVIEW_POLICY));
  web.on("get", ["/", "/insights", "/library", "/projects/*"], ...page("index.html", APP_POLICY));
  return web;
}
