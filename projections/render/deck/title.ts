import type { Node } from "../../../schema/node.ts";
import { heading, parseMarkdown, writeMarkdown } from "../design/markdown.ts";
import { runsOf, wordsOf } from "../design/prose.ts";

/**
 * A Markdown slide's title is the heading that its text begins with, or else its node's title. Only text is shared by
 * character, so the studio moves a title into the text before anyone types in it. The node's title then repeats it.
 */

const FIRST_HEADING = /^## .*(?:\n\n?|$)/;

export const headingFor = (title: string): string => `## ${writeMarkdown([heading(2, title)]).slice(3)}\n\n`;

/** What the Markdown of a heading's line shows. */
export function wordsOfHeading(line: string): string {
  const [block] = parseMarkdown(line);
  return block?.type === "heading" ? wordsOf(runsOf(block.children)) : "";
}

/** The text without a first heading that only repeats the title. */
export function withoutTitle({ title, text }: Pick<Node, "title" | "text">): string {
  const line = text.match(FIRST_HEADING)?.[0];
  return line && wordsOfHeading(line) === title ? text.slice(line.length) : text;
}

/** The fields that give a node this title, on the slide too if it is one. */
export function retitled(node: Node, title: string): { title: string; text?: string } {
  const body = node.kind === "slide" ? withoutTitle(node) : node.text;
  return body === node.text ? { title } : { title, text: headingFor(title) + body };
}
