import { fromBase64, toBase64 } from "lib0/buffer";
import * as Y from "yjs";
import type { Canvas } from "../../../projections/canvas/canvas.ts";
import { textOf } from "../../../projections/canvas/fold-nodes.ts";
import { BRIDGE_CLIENT, type SharedText, TEXT_ROOT } from "../../../projections/canvas/shared-text.ts";
import { rewrite } from "../../../projections/canvas/text-rewrite.ts";
import type { Payload } from "../../../schema/events.ts";
import { LIMITS } from "../../../schema/limits.ts";
import { conflict, forbidden, invalid, type Refusal, tooLarge } from "../../../schema/refusal.ts";

/** Yjs answers a cut between the halves of a surrogate pair by turning both into U+FFFD. */
function cutsCharacter(doc: Y.Doc, client: number, clock: number): boolean {
  if (clock >= Y.getState(doc.store, client)) return false;
  const { id, content } = Y.getItem(doc.store, Y.createID(client, clock));
  return content instanceof Y.ContentString && /[\udc00-\udfff]/.test(content.str.charAt(clock - id.clock));
}

function isPlainText(struct: Y.AbstractStruct): struct is Y.Item {
  if (!(struct instanceof Y.Item) || struct.parentSub !== null) return false;
  // In a decoded update, `parent` is a root's name, or null where the neighbours imply it.
  const inText = struct.parent === null || String(struct.parent) === TEXT_ROOT;
  return inText && (struct.content instanceof Y.ContentString || struct.content instanceof Y.ContentDeleted);
}

function checkUpdate(text: SharedText, update: string, actor: string): Refusal | undefined {
  const { structs, ds } = Y.decodeUpdate(fromBase64(update));
  const doc = text.peek();
  const cuts = [...ds.clients].flatMap(([client, ranges]) =>
    ranges.flatMap(({ clock, len }) => [Y.createID(client, clock), Y.createID(client, clock + len)]),
  );
  for (const struct of structs) {
    const { client, clock } = struct.id;
    if (!isPlainText(struct))
      return invalid(`A text update may only insert and delete plain text in the root "${TEXT_ROOT}".`);
    const isNew = clock + struct.length > Y.getState(doc.store, client);
    if (isNew && (client <= BRIDGE_CLIENT || (text.authors[client] ?? actor) !== actor)) {
      return forbidden(`Yjs client id ${client} belongs to someone else. Write under a new one.`);
    }
    if (isNew && struct.origin) cuts.push(Y.createID(struct.origin.client, struct.origin.clock + 1));
    if (isNew && struct.rightOrigin) cuts.push(struct.rightOrigin);
  }
  if (cuts.some(({ client, clock }) => cutsCharacter(doc, client, clock))) {
    return invalid("This text update cuts a character in half, which would leave a lone surrogate.");
  }
  const edited = text.edit(update, actor).peek();
  if (edited.store.pendingStructs || edited.store.pendingDs) {
    return conflict("This text update builds on edits that the server does not have. Fetch the text again.");
  }
  if (edited.getText(TEXT_ROOT).length > LIMITS.textLength) {
    return tooLarge(`A node's text is at most ${LIMITS.textLength} characters.`);
  }
}

function updateFor(text: SharedText, next: string): string {
  const doc = text.open();
  doc.clientID = BRIDGE_CLIENT;
  let update = "";
  doc.once("update", (bytes) => {
    update = toBase64(bytes);
  });
  rewrite(doc.getText(TEXT_ROOT), next);
  return update;
}

/** Inspects typed text, and works out the Yjs update for replaced text, so that no fold ever has to do either. */
export function admitText(canvas: Canvas, payload: Payload, actor: string): Payload | Refusal {
  const { type, data } = payload;
  if (type !== "text.edited" && type !== "node.updated") return payload;
  const node = canvas.nodes.get(data.id);
  if (!node) return payload;
  if (type === "node.updated") {
    if (data.update || data.text === undefined || data.text === node.text) return payload;
    return { type, data: { ...data, update: updateFor(textOf(canvas, node), data.text) } };
  }
  try {
    return checkUpdate(textOf(canvas, node), data.update, actor) ?? payload;
  } catch {
    return invalid("`update` is not a Yjs update in the version 1 encoding.");
  }
}
