import { SOURCE, WRITTEN } from "../inside/messages.ts";
import { insertion, type Markup, spanOf, spliced } from "./markup.ts";

/** In these a comment would be text. */
const RAW_TEXT = /^(?:style|script|textarea|title|noscript|iframe|xmp|noembed|noframes)$/;

/** The source with each element's id in its tag, and with a copy of any text that may hold TeX. */
export function annotate({ source, elements }: Markup, idAt: (offset: number) => string): string {
  const splices = elements.flatMap(({ node: { tagName, children }, start }) => [
    insertion(start + source.slice(start, start + 200).search(/[\s/>]/), ` ${SOURCE}="${idAt(start)}" `),
    ...children.flatMap((child) => {
      if (child.type !== "text" || RAW_TEXT.test(tagName) || !/\$|\\[([]/.test(child.value)) return [];
      const { from, to } = spanOf(child);
      const copy = encodeURIComponent(child.value.toWellFormed());
      return [insertion(from, `<!--${WRITTEN.start}${copy} -->`), insertion(to, `<!--${WRITTEN.end}-->`)];
    }),
  ]);
  return spliced(source, splices);
}
