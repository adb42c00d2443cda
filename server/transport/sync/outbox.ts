import { setTimeout as pause } from "node:timers/promises";
import { Document } from "@hocuspocus/server";
import { messageYjsSyncStep1 } from "y-protocols/sync";
import * as Y from "yjs";
import { inMiB, LIMITS } from "../../../schema/limits.ts";
import { isFinal, type Receipt } from "../../../schema/proposal.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";
import { isPlainObject } from "../../../schema/values.ts";
import { CLOSE_CODES } from "../../../schema/wire.ts";
import type { Lane } from "../../core/bridge/batch.ts";
import type { ProjectSession } from "../../core/bridge/session.ts";
import { AwarenessRelay } from "./awareness-relay.ts";
import type { Channel } from "./channel.ts";

const PROPOSALS_PER_ROUND = 500;
const RETRY_MS = 250;
const CORRUPT = invalid("This outbox holds something that cannot be cleared away. Open another.");

/** Other languages' integers arrive as BigInt. What JSON has no form for stays as it is, for the schema to refuse. */
function asJson(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (value instanceof Y.AbstractType) return asJson(value.toJSON());
  if (Array.isArray(value)) return value.map(asJson);
  if (!isPlainObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, asJson(inner)]));
}

function proposalIn(item: unknown): unknown {
  try {
    return asJson(item);
  } catch {
    // It is nested deeper than the stack, so far past what the schema allows.
    return item;
  }
}

/**
 * A private document through which any Yjs client can propose. It is not stored: the client's own copy holds whatever
 * has no receipt yet, and proposal ids make it safe for that to be handed over again.
 */
export class Outbox implements Channel {
  readonly readOnly = false;
  readonly document: Document;
  readonly presence: AwarenessRelay;
  readonly #session: ProjectSession;
  readonly #proposals: Y.Array<unknown>;
  readonly #receipts: Y.Map<Receipt>;
  /** The keys of `#receipts`, oldest first. */
  readonly #answered = new Set<string>();
  #bytes = 0;
  #working = false;
  #isCorrupt = false;

  /** Takes ownership of `session`, and closes it when the outbox closes. */
  constructor(name: string, session: ProjectSession) {
    this.#session = session;
    this.document = new Document(name);
    this.presence = new AwarenessRelay(this.document);
    this.#proposals = this.document.getArray("proposals");
    this.#receipts = this.document.getMap("receipts");
    this.#proposals.observe(() => void this.#work().catch(() => this.#giveUp()));
    this.#receipts.observe(({ keysChanged }) => {
      for (const id of keysChanged) {
        this.#answered.delete(id);
        if (this.#receipts.has(id)) this.#answered.add(id);
      }
    });
  }

  inspect(type: number, payload: Uint8Array): void {
    if (this.#isCorrupt) throw new Refused(CORRUPT);
    if (type === messageYjsSyncStep1) return;
    // Throws on a malformed update, which the sync protocol would swallow.
    Y.decodeUpdate(payload);
    if (this.#bytes + payload.length > LIMITS.outboxBytes) this.#bytes = Y.encodeStateAsUpdate(this.document).length;
    this.#bytes += payload.length;
    if (this.#bytes > LIMITS.outboxBytes) {
      throw new Refused(tooLarge(`An outbox holds at most ${inMiB(LIMITS.outboxBytes)}. Open another.`));
    }
  }

  async #work(): Promise<void> {
    if (this.#working) return;
    this.#working = true;
    while (this.#proposals.length > 0 && !this.document.isDestroyed) {
      const lane: Lane = {};
      const items = this.#proposals.slice(0, PROPOSALS_PER_ROUND);
      const answers = await Promise.all(
        items.map(async (item) => [item, await this.#session.propose(proposalIn(item), lane)] as const),
      );
      const final = answers.filter(([, receipt]) => isFinal(receipt));
      this.#answer(final);
      if (final.length < items.length) await pause(RETRY_MS);
    }
    this.#working = false;
  }

  /** The client may have changed the array meanwhile, so proposals are found again by identity and not by index. */
  #answer(answers: (readonly [unknown, Receipt])[]): void {
    const settled = new Set(answers.map(([item]) => item));
    const places = this.#proposals.toArray().flatMap((item, index) => (settled.has(item) ? [index] : []));
    this.document.transact(() => {
      for (const index of places.toReversed()) this.#proposals.delete(index);
      for (const [, receipt] of answers) this.#receipts.set(receipt.id, receipt);
      const fresh = new Set(answers.map(([, { id }]) => id));
      const ids = [...this.#answered].filter((id) => !fresh.has(id)).concat(...fresh);
      for (const id of ids.slice(0, -LIMITS.outboxReceipts)) this.#receipts.delete(id);
    });
  }

  /**
   * Closes the outbox's connections for good. Yjs accepts shared types that are nested so deeply that deleting them
   * overflows the stack.
   */
  #giveUp(): void {
    this.#isCorrupt = true;
    for (const { webSocket } of this.document.getConnections()) webSocket.close(CLOSE_CODES.invalid, CORRUPT.detail);
  }

  close(): void {
    this.document.destroy();
    this.#session.close();
  }
}
