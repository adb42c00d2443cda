/** Browsers cannot edit SVG text, so an HTML field in the same type lies over it meanwhile. */

export function createStandIn(): HTMLElement {
  const field = document.createElement("text-stand-in");
  field.contentEditable = "true";
  field.style.cssText =
    "all: initial; position: fixed; min-width: 2px; white-space: pre; -webkit-user-modify: read-write";
  document.documentElement.append(field);
  return field;
}

export function placeStandIn(field: HTMLElement, element: Element, text: string): void {
  if (field.textContent !== text) field.textContent = text;
  const { x, y, width, height } = element.getBoundingClientRect();
  if (!(element instanceof SVGGraphicsElement) || height === 0) return;
  const { a = 1, b = 0 } = element.getScreenCTM() ?? {};
  const { fontFamily, fontSize, fontStyle, fontWeight, letterSpacing, fill } = getComputedStyle(element);
  Object.assign(field.style, {
    left: `${x + width / 2}px`,
    top: `${y + height / 2}px`,
    transform: `translate(-50%, -50%) rotate(${Math.atan2(b, a)}rad) scale(${Math.hypot(a, b)})`,
    color: fill,
    fontFamily,
    fontSize,
    fontStyle,
    fontWeight,
    letterSpacing,
  });
}
