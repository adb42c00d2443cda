/** An element's content as one string. The frame reads it from the DOM and the app from the source, by these rules. */

export const LINE_BREAK = "\u2028";
const BLOCK = "\u2029";
const OBJECT = "\ufffc";

const PHRASING = new Set(
  "a abbr b bdi cite code del dfn em font i ins kbd mark q s samp small span strong sub sup time tspan u var".split(
    " ",
  ),
);

/** The one character that stands for a child element, or nothing if its own text counts. */
export function characterFor(tag: string): string | undefined {
  if (PHRASING.has(tag)) return undefined;
  return tag === "br" ? LINE_BREAK : /^(?:img|svg|math)$/.test(tag) ? OBJECT : BLOCK;
}

/** What each code unit shows as. A line feed and the indentation after it show as one space, or at a line's edge as none. */
export function shownCharacters(written: string, keepsSpaces: boolean): string[] {
  if (keepsSpaces) return written.replaceAll("\n", LINE_BREAK).split("");
  const shown = written.split("");
  const isEdge = (character = BLOCK): boolean => character === BLOCK || character === LINE_BREAK;
  for (const { 0: run, index } of written.matchAll(/\n[ \t\n]*/g)) {
    const [before, after] = [written[index - 1], written[index + run.length]];
    shown.fill("", index, index + run.length);
    if (!isEdge(before) && !isEdge(after) && before !== " ") shown[index] = " ";
  }
  return shown;
}

/** The one replacement that makes `after` of `before`, and that ends at the caret if several would do. */
export function replacement(
  before: string,
  after: string,
  caret: number,
): { from: number; to: number; insert: string } {
  const shortest = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (tail < Math.min(shortest, after.length - caret) && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  while (head < shortest - tail && before[head] === after[head]) head++;
  // Two emoji may share their first half or their second.
  if (/[\ud800-\udbff]/.test(before[head - 1] ?? "")) head--;
  if (tail > 0 && /[\udc00-\udfff]/.test(before.at(-tail) ?? "")) tail--;
  return { from: head, to: before.length - tail, insert: after.slice(head, after.length - tail) };
}
