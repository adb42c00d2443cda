import type { List, PhrasingContent } from "mdast";
import type { Block } from "./markdown.ts";
import type { Paragraph, TextRun } from "./shapes.ts";

/** Markdown's running text, as paragraphs of styled runs. */

const BULLETS = ["•", "–"];
const FORMATTING = /^<\/?(?:b|i|u|em|strong|span|sup|sub|small|mark|kbd|font)(?:\s[^>]*)?>$|^<!--[\s\S]*-->$/i;
/** Chinese has no spaces, so a line that is wrapped between two of its characters gains none. */
const SOFT_BREAK = /(?<=[\p{Script=Han}，。；：、])\n(?=\p{Script=Han})/gu;

export const isWebAddress = (url: string): boolean => /^(?:https?:\/\/|mailto:)/i.test(url) && URL.canParse(url);

export function runsOf(nodes: PhrasingContent[], style: Omit<TextRun, "text"> = {}): TextRun[] {
  return nodes.flatMap((node): TextRun[] => {
    switch (node.type) {
      case "text":
        return [{ ...style, text: node.value.replace(SOFT_BREAK, "").replace(/[\n\t]/g, " ") }];
      case "strong":
        return runsOf(node.children, { ...style, bold: true });
      case "emphasis":
        return runsOf(node.children, { ...style, italic: true });
      case "delete":
        return runsOf(node.children, { ...style, strike: true });
      case "inlineCode":
        return [{ ...style, code: true, text: node.value }];
      case "link":
        return runsOf(node.children, isWebAddress(node.url) ? { ...style, link: node.url } : style);
      case "break":
        return [{ text: "\n" }];
      case "html":
        // `List<T>` is someone's text, and only looks like a tag.
        return FORMATTING.test(node.value)
          ? []
          : [{ ...style, text: /^<br\s*\/?>$/i.test(node.value) ? "\n" : node.value }];
      case "image":
        return [{ ...style, text: node.alt ?? "" }];
      default:
        return [];
    }
  });
}

function itemsOf({ children, ordered, start }: List, depth: number): Paragraph[] {
  return children.flatMap(({ children: blocks, checked }, index) => {
    const bullet = typeof checked === "boolean" ? (checked ? "✓" : "☐") : BULLETS[(depth - 1) % BULLETS.length];
    const [first, ...rest] = paragraphsOf(blocks, depth);
    return first ? [{ marker: ordered ? (start ?? 1) + index : bullet, ...first }, ...rest] : [];
  });
}

export function paragraphsOf(blocks: Block[], depth = 0): Paragraph[] {
  return blocks.flatMap((block): Paragraph[] => {
    switch (block.type) {
      case "paragraph":
        return [{ runs: runsOf(block.children), depth }];
      case "heading":
        return [{ runs: runsOf(block.children, { bold: true, paint: "accent1" }), depth, isHeading: true }];
      case "list":
        return itemsOf(block, depth + 1);
      case "blockquote":
        return paragraphsOf(block.children, depth).map((quoted) => ({
          ...quoted,
          runs: quoted.runs.map((run) => ({ ...run, italic: true })),
        }));
      case "code":
        return [{ runs: [{ text: block.value, code: true }], depth }];
      case "table":
        return block.children.map((row) => ({
          runs: row.children.flatMap((cell, index) => [...(index ? [{ text: " | " }] : []), ...runsOf(cell.children)]),
          depth,
        }));
      case "html":
        return FORMATTING.test(block.value) ? [] : [{ runs: [{ text: block.value }], depth }];
      default:
        return [];
    }
  });
}

export const wordsOf = (runs: TextRun[]): string => runs.map(({ text }) => text).join("");
