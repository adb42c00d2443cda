import { DOMParser, XMLSerializer } from "@xmldom/xmldom";

/** Reads Office XML by local names, since a file may choose its own prefixes. */

export function parseXml(bytes: Uint8Array): Element {
  const fail = (message: string): never => {
    throw new Error(message.replace(/^\[xmldom \w+\]\s*|\n[\s\S]*/g, ""));
  };
  const parser = new DOMParser({ errorHandler: { warning: fail, error: fail, fatalError: fail } });
  return parser.parseFromString(new TextDecoder().decode(bytes), "text/xml").documentElement ?? fail("It is empty");
}

export const markupOf = (element: Element): string => new XMLSerializer().serializeToString(element);

export const childrenOf = (parent: Element | undefined, name?: string): Element[] =>
  Array.from(parent?.childNodes ?? []).filter(
    (node): node is Element => node.nodeType === node.ELEMENT_NODE && (!name || (node as Element).localName === name),
  );

/** The first element along a path of names, such as `spPr/xfrm/off`. */
export const at = (parent: Element | undefined, path: string): Element | undefined =>
  path.split("/").reduce((element, name) => childrenOf(element, name)[0], parent);

export const descendants = (parent: Element | undefined, name: string): Element[] =>
  Array.from(parent?.getElementsByTagNameNS("*", name) ?? []);

export const attribute = (element: Element | undefined, name: string): string | undefined =>
  element?.getAttributeNode(name)?.value;

export function numberAt(element: Element | undefined, name: string, otherwise = 0): number {
  const value = Number.parseFloat(attribute(element, name) ?? "");
  return Number.isFinite(value) ? value : otherwise;
}

export const isOn = (value: string | undefined): boolean => value === "1" || value === "true";

/** The value of `r:id` or `r:embed`. */
export const referenceOf = (element: Element | undefined): string | undefined =>
  Array.from(element?.attributes ?? []).find(
    ({ namespaceURI, value }) => value && namespaceURI?.endsWith("/relationships"),
  )?.value;

export const placeholderOf = (shape: Element): Element | undefined => at(childrenOf(shape)[0], "nvPr/ph");

export const remove = (element: Element | undefined): void => void element?.parentNode?.removeChild(element);
