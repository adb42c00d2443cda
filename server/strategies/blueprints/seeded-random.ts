import { sha256 } from "../../../events/chain.ts";

/** A random number generator that depends on the seed alone, so that practice and search can be repeated. */
export function seededRandom(...seed: unknown[]) {
  let drawn = 0;
  const fraction = (): number => Number.parseInt(sha256(JSON.stringify([seed, drawn++])).slice(0, 12), 16) / 2 ** 48;
  const below = (limit: number): number => Math.floor(fraction() * limit);
  const shuffled = <Item>(items: readonly Item[]): Item[] =>
    items
      .map((item) => ({ item, place: fraction() }))
      .sort((a, b) => a.place - b.place)
      .map(({ item }) => item);
  const pick = <Item>(items: readonly [Item, ...Item[]]): Item => items[below(items.length)] ?? items[0];
  return { below, shuffled, pick };
}

export type SeededRandom = ReturnType<typeof seededRandom>;
