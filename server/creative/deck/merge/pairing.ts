import { diffArrays } from "diff";
import { sha256 } from "../../../../events/chain.ts";
import type { SlideContent } from "./text.ts";

/** Finds which section of one outline is which of another. */

export const fingerprintOf = (slides: SlideContent[]): string =>
  sha256(JSON.stringify(slides.map(({ title, text, layout }) => [title, text.trim(), layout ?? ""]))).slice(0, 12);

/** A name for each section, from its content. It is the role of the deck's edges to that section's slides. */
export function keysOf(sections: SlideContent[]): string[] {
  const prints = sections.map((section) => fingerprintOf([section]));
  return prints.map((print, index) => `section ${print} ${prints.slice(0, index).filter((p) => p === print).length}`);
}

/** The index pairs of a longest common subsequence. */
export function inCommon<Item>(before: Item[], after: Item[]): [number, number][] {
  let [from, to] = [0, 0];
  return diffArrays(before, after).flatMap(({ added, removed, value }) => {
    const pairs = added || removed ? [] : value.map((_, index): [number, number] => [from + index, to + index]);
    from += added ? 0 : value.length;
    to += removed ? 0 : value.length;
    return pairs;
  });
}

/** Markup is left out, since designed slides share most of theirs. Chinese is compared by character. */
const wordsOf = ({ title, text }: SlideContent): Set<string> =>
  new Set(
    `${title} ${text.replace(/<style[^>]*>[^<]*|<[^<>]*>/gi, " ")}`
      .toLowerCase()
      .match(/\p{Script=Han}|[\p{L}\p{N}]+/gu),
  );

const LEAST_LIKENESS = 0.5;

/** For each index of `before`, that of the section of `after` with the same content, the same title, or mostly the same words. */
export function pairSections(before: SlideContent[], after: SlideContent[]): Map<number, number> {
  const [oldPrints, newPrints] = [before, after].map((all) => all.map((section) => fingerprintOf([section])));
  const pairs = new Map(inCommon(oldPrints ?? [], newPrints ?? []));
  const taken = new Set(pairs.values());
  const unpaired = (all: SlideContent[], paired: { has(index: number): boolean }) =>
    all.flatMap((section, index) => (paired.has(index) ? [] : { ...section, index, words: wordsOf(section) }));
  const candidates = unpaired(after, taken);
  const scored = unpaired(before, pairs).flatMap((a) =>
    candidates.map((b) => {
      const shared = [...a.words].filter((word) => b.words.has(word)).length;
      const isNamesake = (a.title !== "" && a.title === b.title) || (a.layout === "title" && b.layout === "title");
      const likeness =
        (2 * shared) / (a.words.size + b.words.size || 1) +
        Number(isNamesake) +
        Number(a.text !== "" && a.text === b.text);
      return { from: a.index, to: b.index, likeness };
    }),
  );
  for (const { from, to, likeness } of scored.sort((a, b) => b.likeness - a.likeness)) {
    if (likeness < LEAST_LIKENESS || pairs.has(from) || taken.has(to)) continue;
    pairs.set(from, to);
    taken.add(to);
  }
  return pairs;
}
