import { diffChars } from "diff";

const MAX_EDITS = 2_000;

/** For each code unit of `before`, its offset in `after`, or nothing if it is gone. */
export function survivors(before: string, after: string): (number | undefined)[] {
  let at = 0;
  const changes = diffChars(before, after, { maxEditLength: MAX_EDITS }) ?? [];
  return changes.flatMap(({ added, removed, value: { length } }) => {
    const start = at;
    if (!removed) at += length;
    return added ? [] : Array.from({ length }, (_, index) => (removed ? undefined : start + index));
  });
}

/** A caret stays behind the nearest character before it that survives. */
export const movedCaret = (kept: (number | undefined)[], offset: number): number =>
  (kept.slice(0, offset).findLast((at) => at !== undefined) ?? -1) + 1;
