import { extname } from "node:path";
import { type Browser, chromium, type Route } from "playwright-core";
import type { SiteSource } from "../../../projections/render/site/site.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { siteFiles } from "./files.ts";

export type Subject = { url: string; allowed: string[] } | { site: SiteSource; page: string; paths: Paths };

export interface Screenshot {
  device: string;
  bytes: Uint8Array;
  problems: string[];
}

const DEVICES = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };
const TALLEST = 8_000;
const LOCAL = "http://site.invalid/";
const TYPES: Record<string, string> = {
  ".html": "text/html",
  ".css": "text/css",
  ".js": "text/javascript",
  ".webp": "image/webp",
};

/** The browser can resolve no host, so all that it gets is what `serve` hands it. */
const CUT_OFF = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--no-proxy-server",
];

interface Source {
  start: string;
  serve(route: Route): Promise<void>;
}

async function sourceOf(subject: Subject): Promise<Source> {
  if ("site" in subject) {
    const files = await siteFiles(subject.site, subject.paths);
    return {
      start: LOCAL + (subject.site.pages.find(({ id }) => id === subject.page)?.file ?? "index.html"),
      serve(route) {
        const path = route.request().url().replace(LOCAL, "");
        const bytes = files.get(path);
        return bytes
          ? route.fulfill({ body: Buffer.from(bytes), contentType: `${TYPES[extname(path)]}; charset=utf-8` })
          : route.abort();
      },
    };
  }
  const first = await fetchPublic(subject.url, subject.allowed);
  if (first.status >= 400) throw new Refused(invalid(`${subject.url} answered with status ${first.status}.`));
  return {
    start: first.url,
    async serve(route) {
      const url = route.request().url();
      if (route.request().method() !== "GET") return route.abort();
      const fetched = url === first.url ? first : await fetchPublic(url, subject.allowed).catch(() => undefined);
      if (!fetched) return route.abort();
      return route.fulfill({ status: fetched.status, contentType: fetched.type, body: Buffer.from(fetched.bytes) });
    },
  };
}

async function shoot(
  browser: Browser,
  { start, serve }: Source,
  device: string,
  viewport: { width: number; height: number },
): Promise<Screenshot> {
  // With motion reduced, what would fade in on scrolling is already there.
  const context = await browser.newContext({
    viewport,
    reducedMotion: "reduce",
    serviceWorkers: "block",
    acceptDownloads: false,
  });
  await context.route("**/*", serve);
  const page = await context.newPage();
  const problems: string[] = [];
  page.on("pageerror", ({ message }) => problems.push(`A script fails: ${message.slice(0, 200)}`));
  await page.goto(start);
  await page.waitForFunction(
    `[...document.images].map((image) => { image.loading = "eager"; return image.complete; }).every(Boolean)`,
  );
  const measured = await page.waitForFunction(
    "[document.documentElement.scrollWidth, document.documentElement.scrollHeight]",
  );
  const [width = 0, height = 0] = (await measured.jsonValue()) as number[];
  if (width > viewport.width)
    problems.push(`At ${device} width (${viewport.width} px) the page is ${width} px wide, and scrolls sideways.`);
  const clip = { x: 0, y: 0, width: viewport.width, height: Math.min(TALLEST, Math.max(height, viewport.height)) };
  return { device, problems, bytes: await page.screenshot({ fullPage: true, clip, animations: "disabled" }) };
}

export async function screenshots(
  subject: Subject,
  devices: (keyof typeof DEVICES)[],
  executablePath: string,
): Promise<Screenshot[]> {
  const source = await sourceOf(subject);
  // Chromium does not start its own sandbox for root.
  const browser = await chromium.launch({
    executablePath,
    args: CUT_OFF,
    chromiumSandbox: process.getuid?.() !== 0,
    handleSIGTERM: false,
  });
  try {
    const taken: Screenshot[] = [];
    for (const device of devices) taken.push(await shoot(browser, source, device, DEVICES[device]));
    return taken;
  } finally {
    await browser.close();
  }
}
