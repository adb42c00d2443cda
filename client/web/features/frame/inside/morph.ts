export function copyAttributes(shown: Element, next: Element): void {
  for (const { name } of [...shown.attributes]) if (!next.hasAttribute(name)) shown.removeAttribute(name);
  for (const attribute of next.attributes)
    if (shown.getAttribute(attribute.name) !== attribute.value) shown.setAttributeNode(attribute.cloneNode() as Attr);
}

/** Makes `shown` the same as `next`. What is unchanged stays in place, with its focus and its decoded pictures. */
export function morph(shown: Element, next: Element): void {
  copyAttributes(shown, next);
  const [olds, news] = [[...shown.childNodes], [...next.childNodes]];
  for (const [index, child] of news.entries()) {
    const old = olds[index];
    if (!old) shown.append(child);
    else if (old.nodeName !== child.nodeName) old.replaceWith(child);
    else if (old instanceof Element && child instanceof Element) morph(old, child);
    else if (old.nodeValue !== child.nodeValue) old.nodeValue = child.nodeValue;
  }
  for (const old of olds.slice(news.length)) old.remove();
}
