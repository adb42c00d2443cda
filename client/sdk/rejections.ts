import { fromBase64 } from "lib0/buffer";
import * as Y from "yjs";
import type { Draft } from "../../schema/events.ts";
import type { Proposal } from "../../schema/proposal.ts";
import type { Refusal } from "../../schema/refusal.ts";
import { isPlainObject } from "../../schema/values.ts";
import type { Settled } from "./replica.ts";

/** A change that the server refused and that has been rolled back. */
export interface Rejection extends Refusal {
  proposal: Proposal;
  /** What the author had written in it, for them to keep. */
  words: string;
}

/** A caller without types can pass anything as `events`. This keeps what has the outline of a draft. */
export const draftsAmong = (events: Draft[]): Draft[] => [events].flat().filter((draft) => isPlainObject(draft?.data));

function wordsIn({ type, data }: Draft): string {
  if (type !== "text.edited") {
    return ["title" in data && data.title, "text" in data && data.text, "prompt" in data && data.prompt]
      .filter(Boolean)
      .join("\n");
  }
  try {
    const contents = Y.decodeUpdate(fromBase64(data.update)).structs.map(
      (struct) => struct instanceof Y.Item && struct.content,
    );
    return contents.map((content) => (content instanceof Y.ContentString ? content.str : "")).join("");
  } catch {
    return "";
  }
}

export const typedNode = ({ events: [first, second] }: Proposal): string | undefined =>
  first?.type === "text.edited" && !second ? first.data.id : undefined;

/**
 * Refused keystrokes in one node make one rejection. Its words are the whole text as the author saw it if `typedText`
 * has that, and otherwise the characters that they inserted.
 */
export function rejectionsOf(settled: Settled[], typedText: (proposal: Proposal) => string | undefined): Rejection[] {
  const rejections = new Map<string | Proposal, Rejection>();
  for (const { proposal, receipt } of settled) {
    if (receipt.accepted) continue;
    const key = typedNode(proposal) ?? proposal;
    const { code, detail } = receipt;
    const earlier = rejections.get(key) ?? { code, detail, proposal, words: "" };
    const inserted = earlier.words + proposal.events.map(wordsIn).filter(Boolean).join("\n\n");
    rejections.set(key, { ...earlier, words: typedText(proposal) ?? inserted });
  }
  return [...rejections.values()];
}
