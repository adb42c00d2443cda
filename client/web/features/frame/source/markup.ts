import type { Element, Nodes } from "hast";
import rehypeParse from "rehype-parse";
import { unified } from "unified";

/** HTML source as elements that know where they are written. Every edit is a list of splices in that source. */

export interface Splice {
  from: number;
  to: number;
  insert: string;
}

export interface WrittenElement {
  node: Element;
  parent?: WrittenElement;
  start: number;
  /** Between its tags. */
  contentStart: number;
  contentEnd: number;
  end: number;
}

export interface Markup {
  source: string;
  /** In the order of the document. Elements that the parser supplies, such as a missing `tbody`, are left out. */
  elements: WrittenElement[];
}

export const parser = unified().use(rehypeParse, { verbose: true });

export const spanOf = ({ position }: Pick<Nodes, "position">): { from: number; to: number } => ({
  from: position?.start.offset ?? 0,
  to: position?.end.offset ?? 0,
});

export function readMarkup(source: string): Markup {
  const elements = new Map<number, WrittenElement>();
  const walk = (node: Nodes, parent?: WrittenElement): void => {
    const { opening, closing } = (node.type === "element" && node.data?.position) || {};
    const { from: start, to: end } = spanOf(node);
    // Misnested tags make the parser copy an element.
    const own = node.type === "element" &&
      opening &&
      !elements.has(start) && {
        node,
        parent,
        start,
        contentStart: opening.end.offset ?? end,
        contentEnd: closing?.start.offset ?? end,
        end,
      };
    if (own) elements.set(start, own);
    for (const child of "children" in node ? node.children : []) walk(child, own || parent);
  };
  walk(parser.parse(source));
  return { source, elements: [...elements.values()] };
}

export const insertion = (at: number, insert: string): Splice => ({ from: at, to: at, insert });

/** Last first, so that each one's offsets still hold when its turn comes. Insertions at one place keep their order. */
export const lastFirst = (splices: Splice[]): Splice[] =>
  splices.toSorted((a, b) => a.from - b.from || a.to - b.to).reverse();

export function spliced(source: string, splices: Splice[]): string {
  let [tail, end] = ["", source.length];
  for (const { from, to, insert } of lastFirst(splices)) [tail, end] = [insert + source.slice(to, end) + tail, from];
  return source.slice(0, end) + tail;
}

export const escapeText = (text: string): string => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

/** The line feed and indentation before an offset, if it begins a line. */
export const indentBefore = (source: string, at: number): string =>
  source.slice(Math.max(0, at - 200), at).match(/\r?\n[ \t]*$/)?.[0] ?? "";

export const removal = ({ source }: Markup, { start, end }: WrittenElement): Splice => ({
  from: start - indentBefore(source, start).length,
  to: end,
  insert: "",
});

/** Adds a line to the end of the body. */
export function appending({ source, elements }: Markup, html: string): Splice {
  const at = elements.find(({ node }) => node.tagName === "body")?.contentEnd ?? source.length;
  return insertion(at, source[at - 1] === "\n" ? `${html}\n` : `\n${html}`);
}
