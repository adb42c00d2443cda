import type { BrowserContext, Page, Route } from "playwright-core";
import { invalid, Refused } from "../../../schema/refusal.ts";
import { fetchPublic } from "../../platform/safe-fetch.ts";
import { bytesOf } from "./copies.ts";
import type { BuiltSite } from "./files.ts";

/** Opens a page of a site, or of the web, in the server's browser, and notes what goes wrong in it. */

export const DEVICES = { desktop: { width: 1280, height: 800 }, phone: { width: 390, height: 844 } };
export type Device = keyof typeof DEVICES;

const LOCAL = "https://site.invalid/";
const MOST_PROBLEMS = 10;

export interface PageOrigin {
  start: string;
  serve(route: Route): Promise<void>;
}

export const siteOrigin = ({ files }: BuiltSite, file: string): PageOrigin => ({
  start: LOCAL + file,
  async serve(route) {
    const { origin, pathname } = new URL(route.request().url());
    const found = `${origin}/` === LOCAL && files.get(pathname.slice(1));
    return found ? route.fulfill({ body: await bytesOf(found), contentType: found.type }) : route.abort();
  },
});

export async function webOrigin(address: string, allowed: string[]): Promise<PageOrigin> {
  const first = await fetchPublic(address, allowed);
  if (first.status >= 400) throw new Refused(invalid(`${address} answered with status ${first.status}.`));
  return {
    start: first.url,
    async serve(route) {
      const url = route.request().url();
      if (route.request().method() !== "GET") return route.abort();
      const fetched = url === first.url ? first : await fetchPublic(url, allowed).catch(() => undefined);
      if (!fetched) return route.abort();
      return route.fulfill({ status: fetched.status, contentType: fetched.type, body: Buffer.from(fetched.bytes) });
    },
  };
}

export interface OpenPage {
  page: Page;
  /** Grows while the page is open. */
  problems: Set<string>;
}

/** `prepare` runs before anything loads. */
export async function openPage(
  context: BrowserContext,
  { start, serve }: PageOrigin,
  prepare?: (page: Page) => Promise<void>,
): Promise<OpenPage> {
  const page = await context.newPage();
  // A request may be answered after its page has closed.
  await context.route("**/*", (route) => serve(route).catch(() => undefined));
  const problems = new Set<string>();
  const note = (problem: string): unknown =>
    problems.size < MOST_PROBLEMS && problems.add(problem.replaceAll(LOCAL, "").slice(0, 260));
  page.on("pageerror", ({ message, stack = "" }) => {
    const place = stack.match(/site\.invalid\/([^\s:]+\.m?js:\d+)/)?.[1];
    note(`A script fails${place ? ` at ${place}` : ""}: ${message}`);
  });
  page.on("console", (message) => {
    if (message.type() === "error" && !message.text().startsWith("Failed to load resource"))
      note(`The console reports: ${message.text()}`);
  });
  page.on("request", (request) => {
    if (start.startsWith(LOCAL) && /^(?:fetch|xhr)$/.test(request.resourceType()))
      note(`A script fetches "${request.url()}", which fails from a folder and in a publication.`);
  });
  page.on("requestfailed", (request) => {
    // A player drops its request once it has enough.
    if (start.startsWith(LOCAL) && request.failure()?.errorText !== "net::ERR_ABORTED")
      note(`"${request.url()}" could not be loaded.`);
  });
  await prepare?.(page);
  await page.goto(start);
  await page.evaluate(`Promise.allSettled([document.fonts.ready, ...[...document.images].map((image) => {
    image.loading = "eager";
    return image.decode();
  })]).then(() => {})`);
  return { page, problems };
}

/** Lets observers and scroll handlers see the new position. */
export const SETTLE = `new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(() => setTimeout(done, 30))))`;

/** Scrolls to the end and back, as a visitor would, so that whatever waits to be seen appears. */
export const scrollThrough = (page: Page): Promise<unknown> =>
  page.evaluate(`(async () => {
    const last = Math.min(40, document.documentElement.scrollHeight / innerHeight);
    for (let screen = 0; screen < last; screen += 0.8) {
      scrollTo({ top: screen * innerHeight, behavior: "instant" });
      await ${SETTLE};
    }
    scrollTo({ top: 0, behavior: "instant" });
    await ${SETTLE};
  })()`);

/** The culprit is the first element that reaches the page's right edge and is not scrolled or clipped by another. */
const EXTENT = `(() => {
  const { scrollWidth: width, scrollHeight: height } = document.documentElement;
  const isHeld = (element) => element !== document.body && (getComputedStyle(element).overflowX !== "visible" || isHeld(element.parentElement));
  const found = width > innerWidth && [...document.querySelectorAll("body *")].findLast((element) => {
    const { left, right } = element.getBoundingClientRect();
    return Math.abs(Math.max(right, left + (isHeld(element) ? 0 : element.scrollWidth)) + scrollX - width) < 2 && !isHeld(element.parentElement);
  });
  return { width, height, culprit: found ? found.localName + (found.id ? "#" + found.id : [...found.classList].map((name) => "." + name).join("")) : "" };
})()`;

/** Returns the page's height, and notes it if the page is too wide. */
export async function measurePage({ page, problems }: OpenPage, device: Device): Promise<number> {
  const { width, height, culprit } = await page.evaluate<{ width: number; height: number; culprit: string }>(EXTENT);
  const screen = DEVICES[device].width;
  const cause = culprit && ` "${culprit.slice(0, 80)}" sticks out.`;
  if (width > screen)
    problems.add(`At ${device} width (${screen} px) the page is ${width} px wide, and scrolls sideways.${cause}`);
  return height;
}
