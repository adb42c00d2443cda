import { toString as textOf } from "mdast-util-to-string";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { liftImages, loneImage } from "../design/images.ts";
import { type Block, frontMatter, parseMarkdown, splitComments, writeMarkdown } from "../design/markdown.ts";
import { runsOf, wordsOf } from "../design/prose.ts";
import { MOST_SHOTS } from "./timing.ts";

/** Reads a script into shots: one for each heading or scene line, or else for each list item or paragraph. */

export interface Shot {
  title: string;
  /** What is said, and shown as subtitles. */
  words: string;
  /** What is seen. */
  visual: string;
  seconds?: number;
  still?: string;
}

export interface Screenplay {
  title?: string;
  /** Descriptions of the characters and places, which the shots share. */
  sheets: { title: string; text: string }[];
  shots: Shot[];
}

const LONGEST_SCRIPT = 100_000;
const SCENE_LINE =
  /^(?:(?:INT|EXT|INT\.?\/EXT)[. ]|(?:Shot|SHOT|Scene|SCENE) \d+\b|(?:镜头|场景)\s?[\d一二三四五六七八九十]+).*$/gm;
const SHEET = /^(?:characters?|cast|locations?|settings?|角色|人物|场景设定)(?:$|\s*[:：])/i;
const VISUAL = /^(?:visual|picture|action|画面)\s*[:：]\s*/i;
const SPOKEN = /^(?:narration|narrator|voice(?:[- ]?over)?|v\.?o\.?|旁白|台词)\s*[:：]\s*/i;
const DURATION = /^(?:duration|length|时长)\s*[:：]\s*/i;
const SECONDS = String.raw`(\d+(?:[.,]\d+)?)\s*(?:s|secs?|seconds?|秒)`;
/** "(1980s)" is a decade. */
const TIMED = new RegExp(String.raw`\s*[(（[](?!\d{4})${SECONDS}[)）\]]`, "i");
const STACKED = ["list", "listItem", "blockquote", "table"];

/** Keeps the line ends, since each line is read by itself. */
function wordsIn(node: Block): string {
  if (node.type === "break" || node.type === "html") return wordsOf(runsOf([node]));
  if (!("children" in node)) return textOf(node);
  const joint = node.type === "tableRow" ? " " : STACKED.includes(node.type) ? "\n" : "";
  return node.children.map(wordsIn).join(joint);
}

function shotOf(heading: string, blocks: Block[], index: number): Shot {
  const shot: Shot = { title: heading.replace(TIMED, "") || `Shot ${index + 1}`, words: "", visual: "" };
  const time = (text: string, pattern: RegExp): void => {
    const digits = text.match(pattern)?.[1];
    if (digits) shot.seconds = Number(digits.replace(",", "."));
  };
  time(heading, TIMED);
  for (const block of liftImages(blocks)) {
    const image = loneImage(block);
    shot.still ??= image?.url;
    if (image) continue;
    const lines = wordsIn(block).split("\n");
    for (const line of lines.map((text) => text.trim())) {
      if (DURATION.test(line)) {
        time(line.replace(DURATION, ""), new RegExp(`^${SECONDS}?\\.?$`, "i"));
        if (!shot.seconds)
          throw new Refused(invalid(`"${line}" in "${shot.title}" is not a length. Write it like "Duration: 4s".`));
      } else if (VISUAL.test(line)) shot.visual = `${shot.visual}\n${line.replace(VISUAL, "")}`.trim();
      else {
        time(line, TIMED);
        shot.words = `${shot.words}\n${line.replace(SPOKEN, "").replace(TIMED, "")}`.trim();
      }
    }
  }
  return shot;
}

interface Part {
  title: string;
  depth: number;
  blocks: Block[];
}

/** The blocks under each heading. A character or place list may have a deeper heading for each of its characters or places. */
function partsOf(body: Block[]): Part[] {
  const parts: Part[] = [];
  for (const block of body) {
    const last = parts.at(-1);
    if (block.type !== "heading") {
      last?.blocks.push(block);
      continue;
    }
    const gathers = last && block.depth > last.depth && (last.blocks[0] ?? block).type === "heading";
    if (gathers && SHEET.test(last.title) && !/[:：]./.test(last.title)) last.blocks.push(block);
    else {
      // Any other heading that only gathers deeper ones, such as an act's, is no shot.
      if (gathers) parts.pop();
      parts.push({ title: textOf(block).trim(), depth: block.depth, blocks: [] });
    }
  }
  return parts;
}

const isSheet = ({ title }: Part): boolean => SHEET.test(title);

export function readScreenplay(text: string): Screenplay {
  if (text.length > LONGEST_SCRIPT) throw new Refused(tooLarge(`A script is at most ${LONGEST_SCRIPT} characters.`));
  const written = parseMarkdown(text);
  const isHeaded = partsOf(written).some((part) => part.depth > 1 && !isSheet(part));
  const parsed = isHeaded ? written : parseMarkdown(text.replace(SCENE_LINE, "\n## $&"));
  const blocks = splitComments(parsed).blocks.filter(({ type }) => type !== "yaml" && type !== "thematicBreak");
  const [first] = blocks;
  const isTitled =
    first?.type === "heading" &&
    first.depth === 1 &&
    !blocks.slice(1).some((block) => block.type === "heading" && block.depth === 1);
  const body = blocks.slice(Number(isTitled));

  const headed = partsOf(body);
  const start = body.findIndex(({ type }) => type === "heading");
  const loose = body
    .slice(0, start < 0 ? undefined : start)
    .flatMap((block): Block[] => (block.type === "list" ? block.children : [block]));
  const parts = headed.every(isSheet)
    ? loose.map((block) => ({ title: "", blocks: [block] }))
    : headed.filter((part) => !isSheet(part));
  if (parts.length === 0)
    throw new Refused(invalid('The script has no shots. Write a "## " heading or a paragraph for each.'));
  if (parts.length > MOST_SHOTS)
    throw new Refused(tooLarge(`A film has at most ${MOST_SHOTS} shots, and this has ${parts.length}.`));
  return {
    title: isTitled ? textOf(first) : frontMatter(parsed).title,
    sheets: headed.filter(isSheet).map(({ title, blocks }) => ({ title, text: writeMarkdown(blocks) })),
    shots: parts.map(({ title, blocks }, index) => shotOf(title, blocks, index)),
  };
}
