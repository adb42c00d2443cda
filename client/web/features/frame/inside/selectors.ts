/** How a comment's pin names an element of a page. */

export function selectorOf(element: Element): string {
  const parent = element.parentElement;
  if (element.id) return `#${CSS.escape(element.id)}`;
  if (!parent || element === document.body) return element.localName;
  return `${selectorOf(parent)}>:nth-child(${[...parent.children].indexOf(element) + 1})`;
}

/** Someone else wrote the selector, so it may not be one. */
export function elementBy(selector: string): Element | null {
  try {
    return document.querySelector(selector);
  } catch {
    return null;
  }
}
