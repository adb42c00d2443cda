import { inCommon } from "./pairing.ts";

/** A place in the deck. `section` is the index in the new outline, and `role` that section's key. */
export interface DeckPlace {
  node: string;
  role?: string;
  section?: number;
}

/** The numbers that are out of place in an otherwise rising list. */
function outOfPlace(numbers: number[]): Set<number> {
  const inPlace = inCommon(
    numbers.toSorted((a, b) => a - b),
    numbers,
  ).map(([, index]) => numbers[index]);
  return new Set(numbers.filter((number) => !inPlace.includes(number)));
}

/** Puts the places after those of the nearest earlier section that stayed, and after what was put there by hand. */
function insert(
  places: DeckPlace[],
  inserted: DeckPlace[],
  section: number,
  isByHand: (place: DeckPlace) => boolean,
): DeckPlace[] {
  const anchors = places.filter((place) => !isByHand(place) && (place.section ?? Infinity) < section);
  const nearest = Math.max(...anchors.map((place) => place.section ?? 0));
  let at = places.findLastIndex((place) => place.section === nearest) + 1;
  while (at > 0 && places.slice(at, at + 1).some(isByHand)) at++;
  return places.toSpliced(at, 0, ...inserted);
}

/**
 * Applies the outline's moves and new sections to the deck's own order. If both sides moved a section, the hand's move stands.
 * `inDeckOrder` lists the base's sections as the deck has them, and `pairs` leads from those to the new outline's.
 */
export function mergeOrder(
  kept: DeckPlace[],
  added: Map<number, DeckPlace[]>,
  inDeckOrder: number[],
  pairs: Map<number, number>,
): DeckPlace[] {
  const movedByHand = new Set([...outOfPlace(inDeckOrder)].map((from) => pairs.get(from)));
  const movedInOutline = outOfPlace([...pairs].sort(([a], [b]) => a - b).map(([, section]) => section));
  const isByHand = ({ section }: DeckPlace): boolean => section === undefined || movedByHand.has(section);
  const blocks = new Map(added);
  let places = kept;
  // A section that the outline moves takes along the slides that were added after it.
  for (const section of movedInOutline) {
    const start = places.findIndex((place) => place.section === section);
    if (start < 0 || movedByHand.has(section)) continue;
    const end = places.findIndex((place, at) => at > start && (place.section ?? section) !== section);
    const block = places.slice(start, end < 0 ? undefined : end);
    blocks.set(section, block);
    places = places.filter((place) => !block.includes(place));
  }
  return [...blocks]
    .sort(([a], [b]) => a - b)
    .reduce((all, [section, block]) => insert(all, block, section, isByHand), places);
}
