import { type FrameUpdate, SOURCE } from "./messages.ts";
import { copyAttributes, morph } from "./morph.ts";

const localAddresses = new Map<string, string>();

/** The app's address of a file that this CSS value shows. */
export const addressBehind = (css: string): string | undefined =>
  [...localAddresses].find(([, url]) => css.includes(url))?.[0];

export function parse({ html, files }: FrameUpdate): Document {
  let local = html;
  for (const [address, file] of files) {
    const url = localAddresses.get(address) ?? URL.createObjectURL(file);
    localAddresses.set(address, url);
    local = local.replaceAll(address, url);
  }
  const parsed = new DOMParser().parseFromString(local, "text/html");
  // The frame's own policy applies, and a refresh would take the frame elsewhere.
  for (const element of parsed.querySelectorAll("meta[http-equiv], base")) element.remove();
  return parsed;
}

/** Shows a document with every animation at its end, as an export does. */
export function showStill(next: Document): void {
  copyAttributes(document.documentElement, next.documentElement);
  morph(document.head, next.head);
  morph(document.body, next.body);
  for (const animation of document.getAnimations()) {
    if (animation.effect?.getComputedTiming().endTime === Infinity) animation.cancel();
    else animation.finish();
  }
}

const revealing = new CSSStyleSheet();

/** A page's scripts do not run while it is edited, so what they would fade in is shown here. Overlays stay hidden. */
export function revealWaiting(): void {
  if (!document.adoptedStyleSheets.includes(revealing)) document.adoptedStyleSheets.push(revealing);
  revealing.replaceSync("* { transition: none !important }");
  const waiting = [...document.body.querySelectorAll(`[${SOURCE}]`)].filter((element) => {
    const { opacity, position } = getComputedStyle(element);
    return opacity === "0" && position !== "fixed" && position !== "absolute";
  });
  const selectors = waiting.map((element) => `[${SOURCE}="${element.getAttribute(SOURCE)}"]`);
  revealing.insertRule(
    `:is(${selectors}) { opacity: 1 !important; transform: none !important; translate: none !important }`,
  );
}

/** Hands the frame over to a document and its scripts. Nothing of ours listens afterwards. */
export function showRunning(next: Document): void {
  document.open();
  document.write(`<!doctype html>${next.documentElement.outerHTML}`);
  document.close();
}
