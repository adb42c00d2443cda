import type { MouseEvent, PointerEvent } from "react";
import type { PopupAnchor } from "../../ui/popups.tsx";

const LONG_PRESS_MS = 500;
/** A finger that moves further than this is dragging. */
const STILL_PIXELS = 10;

export const anchorAt = ({ clientX, clientY }: MouseEvent): PopupAnchor => ({
  getBoundingClientRect: () => new DOMRect(clientX, clientY),
});

/** Calls `then` if the finger stays down, still and alone. Safari on a phone sends no `contextmenu` event for that. */
export function onLongPress(press: PointerEvent, then: () => void): void {
  const pressing = new AbortController();
  const options = { signal: pressing.signal, capture: true };
  const timer = setTimeout(() => {
    // Lifting the finger must not count as a tap, which would close what has just opened.
    addEventListener("touchend", (lift) => lift.cancelable && lift.preventDefault(), { once: true, capture: true });
    then();
  }, LONG_PRESS_MS);
  const end = (): void => {
    clearTimeout(timer);
    pressing.abort();
  };
  for (const type of ["pointerup", "pointercancel", "pointerdown"]) addEventListener(type, end, options);
  addEventListener(
    "pointermove",
    ({ clientX, clientY }) => Math.hypot(clientX - press.clientX, clientY - press.clientY) > STILL_PIXELS && end(),
    options,
  );
}
