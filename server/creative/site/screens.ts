import type { BrowserContext, Page } from "playwright-core";
import { invalid, Refused } from "../../../schema/refusal.ts";
import type { PageView } from "../../agents/plugins/extensions.ts";
import { DEVICES, type Device, measurePage, openPage, type PageOrigin, SETTLE, scrollThrough } from "./browser.ts";

export interface Screen {
  bytes: Uint8Array;
  caption: string;
}

const TALLEST = 8_000;
const STEP_MS = 100;

export async function wholePage(
  context: BrowserContext,
  origin: PageOrigin,
  device: Device,
): Promise<{ bytes: Uint8Array; problems: string[] }> {
  const opened = await openPage(context, origin);
  await scrollThrough(opened.page);
  const height = await measurePage(opened, device);
  const clip = { x: 0, y: 0, width: DEVICES[device].width, height: Math.min(TALLEST, height) };
  const bytes = await opened.page.screenshot({ fullPage: true, clip, animations: "disabled" });
  return { bytes, problems: [...opened.problems] };
}

/** Does this with the first visible element that matches, as `element`. */
async function withElement(page: Page, selector: string, action: string): Promise<boolean> {
  const script = `(() => {
    const element = [...document.querySelectorAll(${JSON.stringify(selector)})].find((each) => each.checkVisibility());
    if (element) ${action};
    return Boolean(element);
  })()`;
  return page.evaluate<boolean>(script).catch(() => {
    throw new Refused(invalid(`${JSON.stringify(selector)} is not a CSS selector.`));
  });
}

/** Returns what to say of the place. */
async function scrollTo(page: Page, place: number | string): Promise<string> {
  if (typeof place === "number") await page.evaluate(`scrollTo({ top: ${place}, behavior: "instant" })`);
  else if (!(await withElement(page, place, `element.scrollIntoView({ behavior: "instant" })`)))
    return `not scrolled, since nothing visible matches "${place}"`;
  return `${await page.evaluate("Math.round(scrollY)")} px from the top`;
}

/** Stops the page's timers and animations before it loads. */
async function stopTime(page: Page): Promise<void> {
  await page.emulateMedia({ reducedMotion: "no-preference" });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const session = await page.context().newCDPSession(page);
  await session.send("Animation.enable");
  await session.send("Animation.setPlaybackRate", { playbackRate: 0 });
}

async function advance(page: Page, milliseconds: number): Promise<void> {
  for (let left = milliseconds; left > 0; left -= STEP_MS) {
    const step = Math.min(left, STEP_MS);
    await page.evaluate(`for (const animation of document.getAnimations())
      if (animation.timeline === document.timeline && animation.playState === "running") animation.currentTime += ${step} * animation.playbackRate`);
    await page.clock.runFor(step);
  }
}

/** Screen after screen from the top. A longer page is sampled evenly, down to its end. */
function placesIn(height: number, screen: number, most: number): number[] {
  const count = Math.min(most, Math.ceil(height / screen));
  const pitch = Math.max(screen, (height - screen) / Math.max(1, count - 1));
  return Array.from({ length: count }, (_, index) => Math.round(index * pitch));
}

export async function screensOf(
  context: BrowserContext,
  origin: PageOrigin,
  device: Device,
  { scroll, times, click }: PageView,
  most: number,
): Promise<Screen[]> {
  const opened = await openPage(context, origin, times && stopTime);
  const { page, problems } = opened;
  const { width, height: screen } = DEVICES[device];
  const height = await measurePage(opened, device);
  const places = scroll ?? (times || click ? [0] : placesIn(height, screen, most));
  const screens: Screen[] = [];
  async function take(what: string): Promise<void> {
    const bytes = await page.screenshot({ type: "jpeg", quality: 85, animations: times ? "allow" : "disabled" });
    screens.push({ bytes, caption: `The page at ${device} width, ${what}.` });
  }
  for (const [index, place] of places.entries()) {
    const where = await scrollTo(page, place);
    if (
      click &&
      index === 0 &&
      !(await withElement(
        page,
        click,
        `element.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }))`,
      ))
    )
      problems.add(`Nothing visible matches "${click}", so nothing was clicked.`);
    if (!times) {
      await page.evaluate(SETTLE);
      await take(where);
      continue;
    }
    // Drawing a frame is what tells the page's observers of the position.
    await page.screenshot({ type: "jpeg", quality: 1 });
    const sorted = times.toSorted((a, b) => a - b);
    for (const [turn, time] of sorted.entries()) {
      await advance(page, Math.round((time - (sorted[turn - 1] ?? 0)) * 1000));
      await take(`${where}, after ${time} s`);
    }
  }
  const isSampled = !scroll && !times && !click && height > screen * most;
  const about = `It is ${height} px tall, and a screen is ${width} × ${screen}.${isSampled ? " `scroll` shows what lies between these." : ""}`;
  return screens.map((each, index) =>
    index === 0 ? { ...each, caption: [each.caption, about, ...problems].join(" ") } : each,
  );
}
