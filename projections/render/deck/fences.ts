import type { Element } from "hast";
import { select } from "hast-util-select";
import rehypeParse from "rehype-parse";
import { unified } from "unified";
import type { Block } from "../design/markdown.ts";
import { textOfElement } from "./figure-markup.ts";

/** The parts of an outline that are not Markdown. They are taken out first, so that they stay exactly as written. */

export interface FencedOutline {
  /** The rest, in which each `slide` fence holds only its index in `designs`. */
  markdown: string;
  designs: string[];
  /** Of the `<style>` blocks that come before the first slide. */
  css: string;
}

const FENCE = /^(\s*)(`{3,}|~{3,})([^`]*)$/;
const SLIDE_INFO = /^(?:html\s+)?slide\b/i;
const BEGINS_SLIDE = /^#{2,6}\s/;

export function takeFences(text: string): FencedOutline {
  const [lines, designs, styles]: [string[], string[][], string[]] = [[], [], []];
  let open: { mark: string; into: string[] } | undefined;
  let [isInStyle, isOpening] = [false, true];
  for (const line of text.split(/\r\n?|\n/)) {
    const [, indent = "", mark, info = ""] = line.match(FENCE) ?? [];
    if (isInStyle || (!open && isOpening && /^\s*<style[\s>]/i.test(line))) {
      styles.push(line);
      isInStyle = !/<\/style>/i.test(line);
    } else if (open) {
      const closes = mark?.startsWith(open.mark) && !info.trim();
      if (!closes || open.into === lines) open.into.push(line);
      if (closes) open = undefined;
    } else if (mark && indent.length < 4 && SLIDE_INFO.test(info.trim())) {
      lines.push("```slide", `${designs.length}`, "```");
      open = { mark, into: [] };
      designs.push(open.into);
      isOpening = false;
    } else {
      lines.push(line);
      if (mark) open = { mark, into: lines };
      if (BEGINS_SLIDE.test(line)) isOpening = false;
    }
  }
  return {
    markdown: lines.join("\n"),
    designs: designs.map((design) => design.join("\n").trim()),
    css: styles
      .join("\n")
      .replace(/<\/?style[^>]*>/gi, "")
      .trim(),
  };
}

export const designIn = (block: Block | undefined, { designs }: FencedOutline): string | undefined =>
  block?.type === "code" && block.lang === "slide" ? designs[Number(block.value)] : undefined;

/** The words of a designed slide's first `h1`, or else `h2`. */
export function headingOf(html: string): string {
  const tree = unified()
    .use(rehypeParse)
    .parse(html.replace(/<br\s*\/?>/gi, " "));
  const heading: Element | undefined = select("h1", tree) ?? select("h2", tree);
  return heading ? textOfElement(heading).replace(/\s+/g, " ").trim().slice(0, 200) : "";
}
