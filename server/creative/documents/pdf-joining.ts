export type Join = (text: string, more: string) => string;

const UNSPACED = /[\p{Script=Han}\p{Script=Hiragana}\p{Script=Katakana}\p{Script=Thai}ー，。、；：]$/u;
const OPENS_COMPOUND = /^(?:well|self|non|half|long|short|high|low|full|cross|third|twenty|thirty|forty|fifty)$/;

/**
 * Returns a function that joins a line to the next. A hyphen at the end of a line goes, unless the rest of the
 * document shows it to be part of the word.
 */
export function lineJoiner(lines: string[]): Join {
  const whole = lines.map((line, index) =>
    (/[-‐]$/.test(lines[index - 1] ?? "") ? line.replace(/^\S+/, "") : line).replace(/\p{L}+[-‐]$/u, ""),
  );
  const words = new Set(
    whole
      .join(" ")
      .toLowerCase()
      .match(/\p{L}+(?:-\p{L}+)*/gu),
  );
  return (text, more) => {
    if (text.endsWith("\u00ad")) return text.slice(0, -1) + more;
    const [, compound, head = ""] =
      text
        .slice(-60)
        .toLowerCase()
        .match(/(-)?(\p{L}+)[-‐]$/u) ?? [];
    const [, tail = "", goesOn] = more.match(/^(\p{Ll}+)(-\p{L})?/u) ?? [];
    if (!head || !tail)
      return text + (UNSPACED.test(text.slice(-2)) || /\S[-‐–]$/.test(text.slice(-2)) ? "" : " ") + more;
    if (words.has(head + tail)) return text.slice(0, -1) + more;
    // As in "pre- and post-war".
    if (/^(?:and|or|und|oder)$/.test(tail) && /^\S+ \S+-/.test(more)) return `${text} ${more}`;
    const areWords = head.length > 2 && tail.length > 3 && words.has(head) && words.has(tail);
    const isCompound =
      compound || goesOn || areWords || words.has(`${head}-${tail}`) || (OPENS_COMPOUND.test(head) && tail.length > 3);
    return (isCompound ? text : text.slice(0, -1)) + more;
  };
}
