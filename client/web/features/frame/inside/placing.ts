import { encloses, type Point } from "../../../../../projections/values/geometry.ts";
import { type ElementChange, SOURCE } from "./messages.ts";
import { idOf, isInSvg } from "./picking.ts";

/** Moving and resizing. Each function shows its effect at once, and returns the change that the source needs. */

type Change = Omit<ElementChange, "id">;
export type Placer = (by: Point) => ElementChange[];

const PROBE = 100;
const SMALLEST = 8;
const LEADING_TRANSLATE = /^\s*translate\(\s*(-?[\d.]+)(?:[\s,]+(-?[\d.]+))?\s*\)\s*/;

const round = (value: number): number => Math.round(value * 10) / 10;
const px = (value: number): string => `${Math.round(value)}px`;
const styleOf = (element: Element): CSSStyleDeclaration => (element as HTMLElement | SVGElement).style;

function apply(element: Element, change: Change): ElementChange {
  for (const [name, value] of Object.entries(change.style ?? {})) styleOf(element).setProperty(name, value);
  for (const [name, value] of Object.entries(change.attributes ?? {})) element.setAttribute(name, value);
  return { id: idOf(element), ...change };
}

/** The change that shifts an element, in its own units. It leaves the element's neighbours where they are. */
function shifter(element: Element): (by: Point) => Change {
  if (isInSvg(element)) {
    const transform = element.getAttribute("transform") ?? "";
    const [lead = "", left = 0, top = 0] = transform.match(LEADING_TRANSLATE) ?? [];
    return ({ x, y }) => ({
      attributes: {
        transform: `translate(${round(+left + x)} ${round(+top + y)}) ${transform.slice(lead.length)}`.trim(),
      },
    });
  }
  const { position, translate } = getComputedStyle(element);
  const { left, top, right, bottom } = styleOf(element);
  if (position === "absolute" && left.endsWith("px") && top.endsWith("px") && !right && !bottom)
    return ({ x, y }) => ({ style: { left: px(Number.parseFloat(left) + x), top: px(Number.parseFloat(top) + y) } });
  const { width, height } = element.getBoundingClientRect();
  const [across = 0, down = 0] = translate
    .split(" ")
    .map((part, axis) => (Number.parseFloat(part) || 0) * (part.endsWith("%") ? (axis ? height : width) / 100 : 1));
  return ({ x, y }) => ({ style: { translate: `${px(across + x)} ${px(down + y)}` } });
}

/** Converts the frame's pixels to an element's units, whatever scales and turns its ancestors. */
function unitsOf(element: Element, shift: (by: Point) => Change): (by: Point) => Point {
  const former = ["style", "transform"].map((name) => [name, element.getAttribute(name)] as const);
  const placeAfter = (x: number, y: number): DOMRect => {
    apply(element, shift({ x, y }));
    return element.getBoundingClientRect();
  };
  const [rest, across, down] = [placeAfter(0, 0), placeAfter(PROBE, 0), placeAfter(0, PROBE)];
  for (const [name, value] of former) {
    if (value === null) element.removeAttribute(name);
    else element.setAttribute(name, value);
  }
  const steps = [across.x - rest.x, across.y - rest.y, down.x - rest.x, down.y - rest.y];
  const inverse = new DOMMatrix([...steps.map((step) => step / PROBE), 0, 0]).inverse();
  return (by) => (Number.isNaN(inverse.a) ? by : inverse.transformPoint(by));
}

/** In SVG a shape does not hold its label, so whatever is drawn within it goes along. */
function drawnWithin(shape: Element): Element[] {
  if (!shape.matches("rect, circle, ellipse, polygon")) return [];
  const siblings = [...(shape.parentElement?.children ?? [])];
  const box = shape.getBoundingClientRect();
  return siblings
    .slice(siblings.indexOf(shape) + 1)
    .filter((other) => other.hasAttribute(SOURCE) && other.getClientRects().length > 0)
    .filter((other) => encloses(box, other.getBoundingClientRect()));
}

export function mover(element: Element): Placer {
  const toUnits = unitsOf(element, shifter(element));
  const moved = [element, ...drawnWithin(element)].map((each) => ({ each, shift: shifter(each) }));
  return (by) => moved.map(({ each, shift }) => apply(each, shift(toUnits(by))));
}

export const isResizable = (element: Element): boolean =>
  isInSvg(element) ? element.matches("rect, image, circle, ellipse") : !element.matches("td, th, tr, tbody, thead");

/** The change that scales an element's width and height by these factors. A missing factor leaves that side to the layout. */
function sizer(element: Element): (across?: number, down?: number) => Change {
  const style = getComputedStyle(element);
  const [width = 0, height = 0] = [style.width, style.height].map(Number.parseFloat);
  const isSizedByAttributes = element.localName === "svg" && Number(element.getAttribute("width")) === width;
  if (isInSvg(element) || isSizedByAttributes) {
    const size = element instanceof SVGGraphicsElement && !isSizedByAttributes ? element.getBBox() : { width, height };
    const lengths = (across: number, down: number): Record<string, number> => {
      const [x, y] = [size.width * across, size.height * down];
      if (element.localName === "circle") return { r: x / 2 };
      return element.localName === "ellipse" ? { rx: x / 2, ry: y / 2 } : { width: x, height: y };
    };
    return (across = 1, down = 1) => ({
      attributes: Object.fromEntries(Object.entries(lengths(across, down)).map(([name, to]) => [name, `${round(to)}`])),
    });
  }
  const isPicture = element.localName === "img";
  const freed = {
    ...(/flex/.test(getComputedStyle(element.parentElement ?? element).display) && { flex: "none" }),
    ...(style.maxWidth !== "none" && { "max-width": "none" }),
    ...(style.maxHeight !== "none" && { "max-height": "none" }),
    ...(isPicture && style.objectFit === "fill" && { "object-fit": "cover" }),
  };
  return (across, down) => ({
    style: {
      ...freed,
      ...((across || isPicture) && { width: px(width * (across ?? 1)) }),
      ...((down || isPicture) && { height: px(height * (down ?? 1)) }),
    },
  });
}

/** `handle` is -1, 0 or 1 on each axis. The opposite side stays where it is, and a picture's corner keeps its proportions. */
export function resizer(element: Element, handle: Point): Placer {
  const start = element.getBoundingClientRect();
  const [size, shift] = [sizer(element), shifter(element)];
  const toUnits = unitsOf(element, shift);
  const keepsRatio =
    element.localName === "circle" || (element.matches("img, image, svg") && handle.x * handle.y !== 0);
  const factor = (side: number, length: number, by: number): number | undefined =>
    side === 0 ? undefined : Math.max(SMALLEST, length + side * by) / length;
  let hasShifted = false;
  return (by) => {
    const [across, down] = [factor(handle.x, start.width, by.x), factor(handle.y, start.height, by.y)];
    const sized = apply(element, keepsRatio ? size(across ?? down, across ?? down) : size(across, down));
    if (hasShifted) apply(element, shift({ x: 0, y: 0 }));
    const now = element.getBoundingClientRect();
    const x = handle.x < 0 ? start.right - now.right : start.left - now.left;
    const y = handle.y < 0 ? start.bottom - now.bottom : start.top - now.top;
    if (Math.hypot(x, y) < 0.5) return [sized];
    hasShifted = true;
    const { style, attributes } = apply(element, shift(toUnits({ x, y })));
    return [{ ...sized, style: { ...sized.style, ...style }, attributes: { ...sized.attributes, ...attributes } }];
  };
}
