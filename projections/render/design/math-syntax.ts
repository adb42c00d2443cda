import type { Nodes, Parent, PhrasingContent, Root, RootContent } from "mdast";
import { mathFromMarkdown, mathToMarkdown } from "mdast-util-math";
import { math } from "micromark-extension-math";
import type { Construct, Extension } from "micromark-util-types";
import type { Processor } from "unified";
import { visit } from "unist-util-visit";
import type { Formula } from "./shapes.ts";

/**
 * Where `$` starts a formula. As in Pandoc, no space may follow the opening dollar or precede the closing one, and no
 * digit may follow the closing one, so "$5 and $10" is text. "$HOME/$USER" and "$5 or 5$" are text too.
 */
const FORMULA = String.raw`\$\$(?<display>[^$]*[^$\s][^$]*)\$\$|\$(?<inline>(?!\s|[\d.,]+ [a-z]{2,} )(?:\\.|[^$\\])+)(?<!\s)\$(?!\d)(?!(?<=[/:;,_-]\$)[\w{(])`;
const AT_START = new RegExp(`^(?:${FORMULA})`);
const ANYWHERE = new RegExp(String.raw`\\\$|${FORMULA}`, "g");

/** Splits plain text into words and formulas. `\$` is a dollar sign. */
export function splitFormulas(text: string): (string | Formula)[] {
  const parts: (string | Formula)[] = [];
  let start = 0;
  for (const { 0: found, index, groups: { display, inline } = {} } of text.matchAll(ANYWHERE)) {
    const tex = display ?? inline;
    parts.push(text.slice(start, index), tex ? { tex: tex.trim(), display: Boolean(display) } : "$");
    start = index + found.length;
  }
  return [...parts, text.slice(start)].filter(Boolean);
}

const DOLLAR = 36;
const anyDollars = math().text?.[DOLLAR] as Construct;

/** A micromark extension. It has no block form, since an unclosed `$$` would swallow the rest of a document. */
export const mathSyntax: Extension = {
  text: {
    [DOLLAR]: {
      ...anyDollars,
      tokenize(effects, ok, nok) {
        const start = this.now();
        const check: typeof ok = (next) => {
          const written = this.sliceSerialize({ start, end: this.now() });
          const after = next && next > 0 ? String.fromCharCode(next) : "";
          return (AT_START.exec(written + after)?.[0] === written ? ok : nok)(next);
        };
        return anyDollars.tokenize.call(this, effects, check, nok);
      },
    },
  },
};

export function remarkMath(this: Processor): void {
  const data = this.data();
  // A dollar is escaped only where it would otherwise open a formula.
  const unsafe = [{ character: "$", after: String.raw`(?=[^\s$](?:[^$]*[^\s$])?\$(?!\d)|\$[^$]+\$\$)` }];
  data.micromarkExtensions = [...(data.micromarkExtensions ?? []), mathSyntax];
  data.fromMarkdownExtensions = [...(data.fromMarkdownExtensions ?? []), mathFromMarkdown()];
  data.toMarkdownExtensions = [...(data.toMarkdownExtensions ?? []), { ...mathToMarkdown(), unsafe }];
}

const CODE_OR_DISPLAY = /^ *(`{3,}|~{3,})[\s\S]*?(?:^ *\1|(?![\s\S]))|`[^`\n]*`|\$\$(?:[^$\n]|\n(?!\s*\n))+\$\$/gm;

/** Puts each `$$…$$` on one line, so that a line of it that starts with `-` or `=` is not read as Markdown. */
export const joinDisplayLines = (text: string): string =>
  text.replace(CODE_OR_DISPLAY, (found) =>
    found.startsWith("$$") && !/\n\s*(?:#|[-*] .*\$\$$)/.test(found)
      ? found.replace(/(?:(?<!\\)%.*)?\n[ >]*/g, " ")
      : found,
  );

/** Makes each `$$…$$` in a paragraph a block of its own. `source` is the text that was parsed. */
export function liftDisplayMath(root: Root, source: string): void {
  const isDisplay = ({ type, position }: Nodes): boolean =>
    type === "inlineMath" && source.startsWith("$$", position?.start.offset);
  const split = (node: RootContent): RootContent[] => {
    if (node.type !== "paragraph" || !node.children.some(isDisplay)) return [node];
    const blocks: RootContent[] = [];
    let words: PhrasingContent[] = [];
    const close = (): void => {
      const [first, last] = [words[0], words.at(-1)];
      if (first?.type === "text") first.value = first.value.trimStart();
      if (last?.type === "text") last.value = last.value.trimEnd();
      if (words.some((word) => word.type !== "text" || word.value)) blocks.push({ type: "paragraph", children: words });
      words = [];
    };
    for (const child of node.children) {
      if (child.type === "inlineMath" && isDisplay(child)) {
        close();
        blocks.push({ type: "math", value: child.value.trim() });
      } else words.push(child);
    }
    close();
    return blocks;
  };
  visit(root, (node) => {
    if ("children" in node) (node as Parent).children = node.children.flatMap(split);
  });
}
