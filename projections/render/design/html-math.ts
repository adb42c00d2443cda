import type { Nodes } from "hast";
import { SKIP, visit } from "unist-util-visit";
import { formulaElement } from "./math.ts";
import { splitFormulas } from "./math-syntax.ts";

/** Elements whose text is shown as written, or that cannot hold a drawing. */
export const LITERAL = /^(?:style|script|noscript|title|code|pre|kbd|samp|textarea|select|datalist|svg|math)$/;

/** Replaces each `$…$` and `$$…$$` in the text of written HTML with its drawing. */
export function drawFormulas(tree: Nodes): void {
  visit(tree, (node) => {
    if (node.type !== "element" && node.type !== "root") return;
    if (node.type === "element" && LITERAL.test(node.tagName)) return SKIP;
    node.children = node.children.flatMap((child): typeof node.children =>
      child.type === "text"
        ? splitFormulas(child.value).map((part) =>
            typeof part === "string" ? { type: "text", value: part } : formulaElement(part),
          )
        : [child],
    );
  });
}
