import { extname } from "node:path";
import type { BrowserContext, Route } from "playwright-core";
import type { SiteSource } from "../../../projections/render/site/site.ts";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { Paths } from "../../core/assets/paths.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { runInWorker } from "../../platform/workers/pool.ts";
import type { WarmBrowser } from "../browser/browser.ts";
import jobs from "./jobs.ts";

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

interface Source {
  start: string;
  serve(route: Route): Promise<void>;
}

async function sourceOf(subject: Subject, signal: AbortSignal): Promise<Source> {
  if ("site" in subject) {
    const files = await runInWorker(jobs, "siteFiles", [subject.site, subject.paths], signal);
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
  context: BrowserContext,
  { start, serve }: Source,
  device: string,
  viewport: { width: number; height: number },
): Promise<Screenshot> {
  // A request may be answered after its context has closed.
  await context.route("**/*", (route) => serve(route).catch(() => undefined));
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
  browser: WarmBrowser,
  signal: AbortSignal,
): Promise<Screenshot[]> {
  const source = await sourceOf(subject, signal);
  const taken: Screenshot[] = [];
  for (const device of devices) {
    const viewport = DEVICES[device];
    taken.push(
      await browser.run({ viewport, seconds: 90, signal }, (context) => shoot(context, source, device, viewport)),
    );
  }
  return taken;
}
