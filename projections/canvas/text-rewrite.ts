import { diffChars } from "diff";
import { simpleDiffString } from "lib0/diff";
import type * as Y from "yjs";

/** Beyond this many differing characters, the changed stretch is replaced whole. It bounds the time of a diff. */
const MAX_EDITS = 300;

/** Makes `text` say `next` with few edits, so that typing elsewhere in it survives. It never splits a character. */
export function rewrite(text: Y.Text, next: string): void {
  const current = text.toString();
  const { index, remove, insert } = simpleDiffString(current, next);
  const changes = diffChars(current.slice(index, index + remove), insert, { maxEditLength: MAX_EDITS });
  const steps = changes?.map(({ added, removed, value }) =>
    added ? { insert: value } : removed ? { delete: value.length } : { retain: value.length },
  );
  text.applyDelta([{ retain: index }, ...(steps ?? [...(remove > 0 ? [{ delete: remove }] : []), { insert }])]);
}
