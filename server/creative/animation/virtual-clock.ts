/**
 * Runs in the page before its own scripts, so it uses nothing outside itself. It replaces every source of time and
 * chance, and gives the page `advanceClock(ms)`, which brings it to that moment:
 *
 *   each timer that is due, in order, with animations moved up to its moment -> animation frame callbacks -> loading
 *
 * The document's timeline is frozen from outside. CSS and Web Animations therefore stay "running" as the page left
 * them, and only this clock moves them. So their events, promises, pauses and playback rates work as usual.
 */
export function installClock({ epoch }: { epoch: number }): void {
  let now = 0;
  let lastId = 0;
  let hasBegun = false;
  const timers = new Map<number, { due: number; run(): void; every?: number }>();
  const frameCallbacks = new Map<number, FrameRequestCallback>();
  const roots: (Document | ShadowRoot)[] = [document];
  const loading: Promise<unknown>[] = [];
  const births = new WeakMap<Element, number>();

  const schedule =
    (repeats: boolean) =>
    (handler: TimerHandler, delay?: number, ...args: unknown[]): number => {
      // A chain of timers without delays would never let time pass.
      const wait = Math.max(Number(delay) || 0, hasBegun ? 1 : 0);
      const run = (): void => (typeof handler === "string" ? Function(handler) : handler)(...args);
      timers.set(++lastId, { due: now + wait, run, ...(repeats && { every: Math.max(wait, 1) }) });
      return lastId;
    };
  const cancel = (id: number): void => void timers.delete(id);
  const RealDate = Date;
  RealDate.now = () => epoch + Math.floor(now);
  Object.assign(window, {
    setTimeout: schedule(false),
    setInterval: schedule(true),
    clearTimeout: cancel,
    clearInterval: cancel,
    requestIdleCallback: (work: IdleRequestCallback) =>
      schedule(false)(work, 1, { didTimeout: false, timeRemaining: () => 0 }),
    cancelIdleCallback: cancel,
    requestAnimationFrame(callback: FrameRequestCallback): number {
      frameCallbacks.set(++lastId, callback);
      return lastId;
    },
    cancelAnimationFrame: (id: number) => void frameCallbacks.delete(id),
    Date: new Proxy(RealDate, {
      construct: (target, args, kind) => Reflect.construct(target, args.length > 0 ? args : [RealDate.now()], kind),
      apply: () => new RealDate(RealDate.now()).toString(),
    }),
  });
  performance.now = () => now;
  Object.defineProperty(performance, "timeOrigin", { value: epoch });
  Object.defineProperty(Event.prototype, "timeStamp", { get: () => now });
  Object.defineProperty(document.timeline, "currentTime", { get: () => now });

  // A linear congruential generator, with its bits mixed.
  let seed = 1;
  Math.random = () => {
    seed = (Math.imul(seed, 1_664_525) + 1_013_904_223) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x45d9f3b);
    return ((mixed ^ (mixed >>> 16)) >>> 0) / 2 ** 32;
  };
  crypto.getRandomValues = (array) => {
    const bytes = new Uint8Array(array.buffer, array.byteOffset, array.byteLength);
    for (const at of bytes.keys()) bytes[at] = Math.random() * 256;
    return array;
  };

  const { attachShadow } = Element.prototype;
  Element.prototype.attachShadow = function (options) {
    const root = attachShadow.call(this, options);
    roots.push(root);
    return root;
  };
  const all = <Found extends Element>(selector: string): Found[] =>
    roots.flatMap((root) => [...root.querySelectorAll<Found>(selector)]);

  // What a script loads arrives within the frame that asked for it, however long that really takes.
  const { set: setSource, get } = Object.getOwnPropertyDescriptor(HTMLImageElement.prototype, "src") ?? {};
  Object.defineProperty(HTMLImageElement.prototype, "src", {
    get,
    set(this: HTMLImageElement, address: string) {
      setSource?.call(this, address);
      loading.push(this.decode());
    },
  });
  const realFetch = fetch;
  window.fetch = (...args) => {
    const fetched = realFetch(...args);
    loading.push(fetched.then((response) => response.clone().arrayBuffer()));
    return fetched;
  };
  HTMLMediaElement.prototype.play = async () => {};

  const { port1, port2 } = new MessageChannel();
  /** Lets the promises that have settled run to their ends. */
  const nextTask = (): Promise<unknown> =>
    new Promise((resolve) => {
      port1.onmessage = resolve;
      port2.postMessage(0);
    });
  const call = async (work: () => void): Promise<void> => {
    try {
      work();
    } catch (error) {
      reportError(error);
    }
    await nextTask();
  };

  /** Seconds since the element was first seen. */
  function ageOf(element: Element): number {
    if (!births.has(element)) births.set(element, now);
    return (now - (births.get(element) ?? now)) / 1000;
  }

  function moveTo(time: number): void {
    const [elapsed, drawings] = [time - now, all<SVGSVGElement>("svg:not(svg svg)")];
    drawings.forEach(ageOf);
    for (const animation of roots.flatMap((root) => root.getAnimations())) {
      const { playState, timeline, currentTime, playbackRate } = animation;
      if (playState === "running" && timeline instanceof DocumentTimeline)
        animation.currentTime = Number(currentTime) + elapsed * playbackRate;
    }
    now = time;
    for (const drawing of drawings) {
      drawing.pauseAnimations();
      drawing.setCurrentTime(ageOf(drawing));
    }
  }

  const eventOf = (video: HTMLVideoElement, type: string): Promise<unknown> =>
    new Promise((resolve) => {
      for (const each of [type, "error"]) video.addEventListener(each, resolve, { once: true, capture: true });
    });

  async function seek(video: HTMLVideoElement): Promise<void> {
    video.pause();
    video.preload = "auto";
    const hasFailed = video.error || video.networkState === video.NETWORK_NO_SOURCE;
    if (video.readyState === 0 && !hasFailed) await eventOf(video, "loadeddata");
    if (video.readyState === 0) throw new Error(`The video "${video.currentSrc.split("/").at(-1)}" cannot be played.`);
    // Exactly on the edge of a frame, rounding could show the one before.
    const time = ageOf(video) * video.playbackRate + 0.001;
    video.currentTime = video.loop ? time % video.duration : time;
    await eventOf(video, "seeked");
  }

  async function load(): Promise<void> {
    // Fonts start to load only when a layout needs them.
    document.documentElement.getBoundingClientRect();
    const pictures = all<HTMLImageElement>("img").filter(({ complete }) => !complete);
    for (const picture of pictures) picture.loading = "eager";
    loading.push(document.fonts.ready, ...pictures.map((picture) => picture.decode()));
    while (loading.length > 0) {
      await Promise.allSettled(loading.splice(0));
      await nextTask();
    }
  }

  async function advanceClock(time: number): Promise<void> {
    if (!hasBegun) await load();
    hasBegun = true;
    for (;;) {
      const [id, timer] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
      if (!id || !timer || timer.due > time) break;
      moveTo(Math.max(now, timer.due));
      if (timer.every) timer.due += timer.every;
      else timers.delete(id);
      await call(timer.run);
    }
    moveTo(time);
    await nextTask();
    for (const [id, callback] of [...frameCallbacks]) if (frameCallbacks.delete(id)) await call(() => callback(time));
    await load();
    // What has just appeared begins now.
    moveTo(time);
    await Promise.all(all<HTMLVideoElement>("video:is([src], :has(source))").map(seek));
  }
  Object.assign(window, { advanceClock });
}
