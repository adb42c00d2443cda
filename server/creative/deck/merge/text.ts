import { diffArrays } from "diff";
import { isDesigned, type SlideSource } from "../../../../projections/render/deck/deck.ts";
import { SlideLayout } from "../../../../schema/theme.ts";

/** Merges two edits of the same slides: Markdown by line, and HTML by tag and run of text. */

export type SlideContent = Pick<SlideSource, "title" | "text" | "layout">;

/** Replaces the base's tokens from `start` up to `end`. */
interface Hunk {
  start: number;
  end: number;
  tokens: string[];
}

/** Past this many changed tokens, the search would hold up other people's edits. The change is then a conflict. */
const MOST_EDITS = 1_000;

function hunksOf(base: string[], edited: string[]): Hunk[] | undefined {
  const changes = diffArrays(base, edited, { maxEditLength: MOST_EDITS });
  if (!changes) return undefined;
  const hunks: Hunk[] = [];
  let at = 0;
  for (const { added, removed, value } of changes) {
    const end = added ? at : at + value.length;
    const last = hunks.at(-1);
    const tokens = added ? value : [];
    if ((added || removed) && last?.end === at) Object.assign(last, { end, tokens: [...last.tokens, ...tokens] });
    else if (added || removed) hunks.push({ start: at, end, tokens });
    at = end;
  }
  // Lines that were changed one for one are separate changes, so that two sides may agree on some of them.
  return hunks.flatMap((hunk) =>
    hunk.tokens.length === hunk.end - hunk.start
      ? hunk.tokens.map((token, index) => ({ start: hunk.start + index, end: hunk.start + index + 1, tokens: [token] }))
      : hunk,
  );
}

const isInsertion = ({ start, end }: Hunk): boolean => start === end;
const touch = (a: Hunk, b: Hunk): boolean => a.start <= b.end && b.start <= a.end;

/** Whether `a` already does all that `b` does. */
const covers = (a: Hunk, b: Hunk): boolean =>
  isInsertion(b)
    ? touch(a, b) && `\0${a.tokens.join("\0")}\0`.includes(`\0${b.tokens.join("\0")}\0`)
    : a.start === b.start && a.end === b.end && a.tokens.join("") === b.tokens.join("");

const clash = (a: Hunk, b: Hunk): boolean =>
  (a.start < b.end && b.start < a.end) ||
  (touch(a, b) && a.tokens.some((token) => token.trim() && b.tokens.includes(token)));

/** Undefined if the sides change the same token in different ways. What both add at one place is all kept. */
function mergeTokens(base: string[], ours: string[], theirs: string[]): string[] | undefined {
  const [byHand, byOutline] = [hunksOf(base, ours), hunksOf(base, theirs)];
  if (!byHand || !byOutline) return undefined;
  const others = byOutline.filter((hunk) => !byHand.some((own) => covers(own, hunk)));
  const own = byHand.filter((hunk) => !others.some((other) => covers(other, hunk)));
  if (own.some((a) => others.some((b) => clash(a, b)))) return undefined;
  // A new paragraph goes after the lines that continue the last one.
  const opensBlock = ({ tokens }: Hunk): number => Number(tokens[0] === "\n");
  const hunks = [...others, ...own].sort((a, b) => a.start - b.start || a.end - b.end || opensBlock(a) - opensBlock(b));
  return [
    ...hunks.flatMap(({ start, tokens }, index) => [...base.slice(hunks[index - 1]?.end ?? 0, start), ...tokens]),
    ...base.slice(hunks.at(-1)?.end ?? 0),
  ];
}

/** Merges two edits of a stylesheet by declaration. Undefined is a conflict. */
export function mergeCss(base: string, ours: string, theirs: string): string | undefined {
  const split = (css: string): string[] => css.split(/(?<=[{};])|(?=\s\})|(?<=\S)(?=\})/);
  return mergeTokens(split(base), split(ours), split(theirs))?.join("");
}

/** Characters for private use mark where a slide, its layout and its notes begin. */
const [TITLE, LAYOUT, NOTES] = ["\u{10fff0}", "\u{10fff1}", "\u{10fff2}"];

const linesOf = (text: string): string[] => (text ? text.split("\n").map((line) => `${line}\n`) : []);

function tokensOf({ title, layout, text }: SlideContent): string[] {
  const head = [TITLE + title, LAYOUT + (layout ?? "")];
  if (isDesigned({ text })) return [...head, ...text.trim().split(/(?<=[>\n])|(?=<)/), NOTES];
  const [body = "", ...notes] = text.trim().split(/(?:^|\n\n)(?=Notes: )/);
  return [...head, ...linesOf(body), NOTES, ...linesOf(notes.join("\n\n"))];
}

function slidesFrom(tokens: string[]): SlideContent[] {
  const slides: SlideContent[] = [];
  for (const token of tokens) {
    const last = slides.at(-1);
    if (token.startsWith(TITLE)) slides.push({ title: token.slice(TITLE.length), text: "" });
    else if (last && token.startsWith(LAYOUT)) last.layout = SlideLayout.safeParse(token.slice(LAYOUT.length)).data;
    else if (last) last.text += token === NOTES ? "\n" : token;
  }
  return slides.map((slide) => ({ ...slide, text: slide.text.trim() }));
}

/** Undefined is a conflict. So is any edit of a slide that the other side turned from Markdown into HTML, or back. */
export function mergeSlides(
  base: SlideContent[],
  ours: SlideContent[],
  theirs: SlideContent[],
): SlideContent[] | undefined {
  if (new Set([...base, ...ours, ...theirs].map(isDesigned)).size > 1) return undefined;
  const merged = mergeTokens(base.flatMap(tokensOf), ours.flatMap(tokensOf), theirs.flatMap(tokensOf));
  return merged && slidesFrom(merged);
}
