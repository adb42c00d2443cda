import { toBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { SEED_CLIENT, type SharedText, TEXT_ROOT } from "../canvas/shared-text.ts";

/**
 * Takes back edits of a shared text by character.
 *
 * Yjs cannot undelete, so a deleted character returns as a copy. The copy is written under the seed's client id,
 * directly before the deleted one, which makes that its `rightOrigin`. Nothing else under that id has a right origin,
 * so the document itself says which character each copy stands for. Undoing the insertion of a character therefore
 * still finds it after it has been deleted and brought back any number of times.
 */

export interface TextEdit {
  before: SharedText;
  after: SharedText;
}

interface Span {
  client: number;
  clock: number;
  text: string;
}

/** One UTF-16 unit that an edit inserted or deleted. */
interface CharacterEdit extends Span {
  inserted: boolean;
}

const keyOf = ({ client, clock }: Pick<Span, "client" | "clock">): string => `${client}:${clock}`;

function visibleSpans(doc: Y.Doc): Span[] {
  return [...doc.store.clients.values()].flat().flatMap((item) => {
    if (!(item instanceof Y.Item && item.content instanceof Y.ContentString) || item.deleted) return [];
    return [{ client: item.id.client, clock: item.id.clock, text: item.content.str }];
  });
}

function* characterEdits({ before, after }: TextEdit): Generator<CharacterEdit> {
  // The two versions may share one document, so `before` is read in full first.
  const [spans, known] = [visibleSpans(before.peek()), Y.snapshot(before.peek()).sv];
  const doc = after.peek();
  for (const { client, clock: start, text } of spans) {
    const end = Math.min(start + text.length, Y.getState(doc.store, client));
    for (let clock = start; clock < end; ) {
      const item = Y.getItem(doc.store, Y.createID(client, clock));
      const stop = Math.min(end, item.id.clock + item.length);
      for (; item.deleted && clock < stop; clock++) {
        yield { client, clock, text: text.charAt(clock - start), inserted: false };
      }
      clock = stop;
    }
  }
  for (const { client, clock: start, text } of visibleSpans(doc)) {
    for (let clock = Math.max(start, known.get(client) ?? 0); clock < start + text.length; clock++) {
      yield { client, clock, text: text.charAt(clock - start), inserted: true };
    }
  }
}

/** Returns a function from any character to its latest copy, or to itself if it has none. */
function latestCopies(doc: Y.Doc): (character: Y.ID) => Y.ID {
  const originals = new Map<string, string>();
  const latest = new Map<string, Y.ID>();
  const originalOf = (id: Y.ID): string => originals.get(keyOf(id)) ?? keyOf(id);
  let run: { source: Y.ID; start: number } | undefined;
  for (const item of doc.store.clients.get(SEED_CLIENT) ?? []) {
    if (!(item instanceof Y.Item) || !item.rightOrigin) continue;
    // Later edits may have split one run of copies into several items.
    if (!run || !Y.compareIDs(run.source, item.rightOrigin)) run = { source: item.rightOrigin, start: item.id.clock };
    for (let { clock } = item.id; clock < item.id.clock + item.length; clock++) {
      const copy = Y.createID(SEED_CLIENT, clock);
      const original = originalOf(Y.createID(run.source.client, run.source.clock + clock - run.start));
      originals.set(keyOf(copy), original);
      latest.set(original, copy);
    }
  }
  return (character) => latest.get(originalOf(character)) ?? character;
}

/** What the edits did on balance, and is still so in `doc`, as runs of consecutive characters. */
function netEdits(doc: Y.Doc, edits: readonly TextEdit[]): CharacterEdit[] {
  const latestCopy = latestCopies(doc);
  const net = new Map<string, CharacterEdit>();
  for (const edit of edits) {
    for (const { client, clock, text, inserted } of characterEdits(edit)) {
      const id = latestCopy(Y.createID(client, clock));
      if (net.get(keyOf(id))?.inserted === !inserted) net.delete(keyOf(id));
      else net.set(keyOf(id), { client: id.client, clock: id.clock, text, inserted });
    }
  }
  const runs: CharacterEdit[] = [];
  for (const edit of [...net.values()].sort((a, b) => a.client - b.client || a.clock - b.clock)) {
    const { client, clock, inserted } = edit;
    if (clock >= Y.getState(doc.store, client)) continue;
    if (Y.getItem(doc.store, Y.createID(client, clock)).deleted === inserted) continue;
    const last = runs.at(-1);
    const follows = last?.client === client && last.inserted === inserted && last.clock + last.text.length === clock;
    if (follows) last.text += edit.text;
    else runs.push(edit);
  }
  return runs;
}

function reverse(transaction: Y.Transaction, { client, clock, text, inserted }: CharacterEdit): void {
  const { doc } = transaction;
  Y.getItemCleanEnd(transaction, doc.store, Y.createID(client, clock + text.length - 1));
  for (let offset = 0; offset < text.length; ) {
    const item = Y.getItemCleanStart(transaction, Y.createID(client, clock + offset));
    if (inserted) item.delete(transaction);
    else {
      const id = Y.createID(SEED_CLIENT, Y.getState(doc.store, SEED_CLIENT));
      const content = new Y.ContentString(text.slice(offset, offset + item.length));
      const { left } = item;
      const copy = new Y.Item(id, left, left?.lastId ?? null, item, item.id, doc.getText(TEXT_ROOT), null, content);
      copy.integrate(transaction, 0);
    }
    offset += item.length;
  }
}

/** The text without what `edits` inserted and with what they deleted, and the Yjs update to it if there is a change. */
export function rewindText(now: SharedText, edits: readonly TextEdit[]): { text: string; update?: string } {
  const doc = now.open();
  const runs = netEdits(doc, edits);
  let update: string | undefined;
  doc.once("update", (bytes) => {
    update = toBase64(bytes);
  });
  doc.transact((transaction) => {
    for (const run of runs) reverse(transaction, run);
  });
  return { text: doc.getText(TEXT_ROOT).toString(), update };
}
