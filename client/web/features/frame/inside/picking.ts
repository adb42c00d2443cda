import type { Point } from "../../../../../projections/values/geometry.ts";
import { leavesOf } from "./dom-text.ts";
import { type Measured, SOURCE, WRITTEN } from "./messages.ts";
import { characterFor } from "./plain-text.ts";
import { selectorOf } from "./selectors.ts";
import { addressBehind } from "./show.ts";

/** Which element a person means by a point. */

export const idOf = (element: Element): string => element.getAttribute(SOURCE) ?? "";

export const elementWith = (id: string | undefined, root: ParentNode = document): Element | undefined =>
  (id && root.querySelector(`[${SOURCE}="${id}"]`)) || undefined;

export const isInSvg = (element: Element): boolean => element instanceof SVGElement && element.ownerSVGElement !== null;

/** A wrapper that fills the frame is the background, and nobody means to drag it. */
export function isBackdrop(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return element.localName !== "img" && width >= 0.98 * innerWidth && height >= 0.98 * innerHeight;
}

/** A word stands for its paragraph. */
function blockOf(element: Element): Element {
  const parent = element.parentElement;
  const isOwnLine = isInSvg(element) && (element.localName !== "tspan" || element.matches("[y], [dy]"));
  const isWord = getComputedStyle(element).display === "inline" && !characterFor(element.localName) && !isOwnLine;
  return isWord && parent?.hasAttribute(SOURCE) ? blockOf(parent) : element;
}

export function elementAt({ x, y }: Point): Element | undefined {
  const written = document.elementsFromPoint(x, y).flatMap((element) => element.closest(`[${SOURCE}]`) ?? []);
  const found = written.find((element) => !isBackdrop(element)) ?? written.find(backgroundOf);
  return found && blockOf(found);
}

export const hasText = (element: Element): boolean =>
  element.matches(":is(h1, h2, h3, h4, p, li, td, th):not(:has(*))") ||
  [...element.childNodes].some((child) => child instanceof Comment && child.data === WRITTEN.end) ||
  leavesOf(element).some((leaf) => leaf instanceof Text && leaf.data.trim() !== "");

function backgroundOf(element: Element): string | undefined {
  const address = addressBehind(getComputedStyle(element).backgroundImage);
  return address ?? (isBackdrop(element) && element.parentElement ? backgroundOf(element.parentElement) : undefined);
}

export function measure(element: Element): Measured {
  const { left, top, right, bottom } = element.getBoundingClientRect();
  const part = (value: number, whole: number): number => Math.min(1, Math.max(0, value / whole));
  const [x, y] = [part(left, innerWidth), part(top, innerHeight)];
  return {
    box: { x, y, width: part(right, innerWidth) - x, height: part(bottom, innerHeight) - y },
    fontSize: hasText(element) ? Number.parseFloat(getComputedStyle(element).fontSize) : undefined,
    isInSvg: isInSvg(element),
    selector: selectorOf(element),
    background: backgroundOf(element),
  };
}
