import type { Browser, BrowserContext, BrowserContextOptions } from "playwright-core";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { loadPlaywright, NO_UNUSED_FEATURES } from "../../platform/playwright.ts";
import { findProgram } from "../../platform/programs.ts";
import { withWorkerSlot } from "../../platform/workers/slots.ts";

/** The browser can resolve no host or address, so a page gets only what its job's routes hand it. */
const OFFLINE = [
  "--host-resolver-rules=MAP * ~NOTFOUND",
  "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--webrtc-ip-handling-policy=disable_non_proxied_udp",
  "--no-proxy-server",
];
/** Hinting rounds the widths of letters, which office suites do not. */
const EXACT_TEXT = ["--font-render-hinting=none", "--disable-lcd-text"];
/** A picture of a page must not depend on what was drawn before it, or on how far another thread has got. */
const EXACT_FRAMES = ["--disable-threaded-animation", "--disable-checker-imaging", "--disable-partial-raster"];
const IDLE_MS = 300_000;

export interface BrowserJob
  extends Pick<BrowserContextOptions, "viewport" | "bypassCSP" | "reducedMotion" | "timezoneId" | "locale"> {
  seconds: number;
  signal?: AbortSignal;
}

/** Rejects when the time is up or the signal aborts. The caller must then close whatever `work` is waiting for. */
export function withinTime<Result>(work: Promise<Result>, seconds: number, signal?: AbortSignal): Promise<Result> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason);
    const late = (): void => reject(new Refused(tooLarge(`It was stopped at its limit of ${seconds} seconds.`)));
    const timer = setTimeout(late, seconds * 1000).unref();
    signal?.addEventListener("abort", stop);
    if (signal?.aborted) stop();
    work.then(resolve, reject).finally(() => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", stop);
    });
  });
}

/** One server's Chrome, Edge or Chromium. It starts on first use, and stops when it is closed or has long been idle. */
export class WarmBrowser {
  readonly #env: Readonly<Record<string, string | undefined>>;
  #started?: Promise<Browser>;
  #idle?: NodeJS.Timeout;
  #jobs = 0;
  #isClosed = false;

  constructor(env: Readonly<Record<string, string | undefined>>) {
    this.#env = env;
  }

  get isInstalled(): boolean {
    return findProgram("Chromium", this.#env) !== undefined;
  }

  /** Runs `work` in a context of its own, which shares no storage with any other and is closed afterwards. */
  run<Result>(
    { seconds, signal, ...options }: BrowserJob,
    work: (context: BrowserContext) => Promise<Result>,
  ): Promise<Result> {
    return withWorkerSlot(async () => {
      clearTimeout(this.#idle);
      this.#jobs++;
      let context: BrowserContext | undefined;
      try {
        const browser = await this.#start();
        // With motion reduced, what would fade in is already there.
        context = await browser.newContext({
          reducedMotion: "reduce",
          ...options,
          serviceWorkers: "block",
          acceptDownloads: false,
        });
        return await withinTime(work(context), seconds, signal);
      } finally {
        await context?.close();
        if (--this.#jobs === 0) this.#idle = setTimeout(() => void this.#stop(), IDLE_MS).unref();
      }
    }, signal);
  }

  close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#idle);
    return this.#stop();
  }

  #start(): Promise<Browser> {
    if (this.#isClosed) throw new Error("The server is closing.");
    if (this.#started) return this.#started;
    const started = this.#launch();
    const forget = (): void => {
      if (this.#started === started) this.#started = undefined;
    };
    started.then((browser) => browser.on("disconnected", forget), forget);
    this.#started = started;
    return started;
  }

  async #launch(): Promise<Browser> {
    const executablePath = findProgram("Chromium", this.#env);
    if (!executablePath)
      throw new Refused(
        invalid(
          "This needs a browser on the server. Install Chrome, Edge or Chromium, or set PENTIMENTO_CHROMIUM to its path.",
        ),
      );
    const { chromium } = loadPlaywright();
    return chromium.launch({
      executablePath,
      args: [...OFFLINE, ...EXACT_TEXT, ...EXACT_FRAMES, NO_UNUSED_FEATURES],
      // Chromium does not start its own sandbox for root.
      chromiumSandbox: process.getuid?.() !== 0,
      // Signals belong to the program that hosts the server.
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
  }

  async #stop(): Promise<void> {
    const started = this.#started;
    this.#started = undefined;
    await started?.then(
      (browser) => browser.close(),
      () => undefined,
    );
  }
}
