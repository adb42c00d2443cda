import { fromBase64 } from "lib0/buffer";
import * as Y from "yjs";
import { ChainReader, sha256 } from "../../../events/chain.ts";
import { mapPaced, yieldToEventLoop } from "../../../events/event-loop.ts";
import { decode } from "../../../events/read.ts";
import type { Commit, Store, StoredEvent } from "../../../events/store.ts";
import { blobsOf } from "../../../events/verify.ts";
import { emptyCanvas } from "../../../projections/canvas/canvas.ts";
import { apply } from "../../../projections/canvas/fold.ts";
import { memberOf } from "../../../projections/canvas/members.ts";
import { checkRules } from "../../../projections/rules/rules.ts";
import { LoggedEvent } from "../../../schema/events.ts";
import { invalid, isRefusal, Refused, refusalFor } from "../../../schema/refusal.ts";
import { admitText } from "../bridge/text-updates.ts";

export const invalidArchive = (fault: string): Refused =>
  new Refused(invalid(`This archive cannot be imported: ${fault.replace(/\.?$/, ".")}`));

/**
 * Imports an archive's log into a stream. Anyone can compute a valid hash chain, so each event is checked against the
 * rules again.
 */
export class ImportedHistory {
  readonly canvas = emptyCanvas();
  /** The hash of every file that the log has added, including those erased since. */
  readonly files = new Set<string>();
  readonly chain = new ChainReader();
  isWhole = false;
  /** The first event whose blob is missing. What a fork has inherited does not count, since it may be withheld. */
  lacksBlob?: number;
  readonly #store: Store;
  readonly #stream: string;
  readonly #blobs = new Set<string>();

  constructor(store: Store, stream: string) {
    this.#store = store;
    this.#stream = stream;
  }

  /** Lets events name these blobs although the archive does not hold them. */
  excuse(withheld: string[]): void {
    for (const hash of withheld) this.#blobs.add(hash);
  }

  async append({ events, blobs }: Required<Commit>): Promise<void> {
    const head = this.canvas.seq;
    for (const { hash, body } of blobs) {
      if (body.includes("\0") || !body.isWellFormed() || sha256(body) !== hash) {
        throw invalidArchive(`blob ${hash} does not match its hash`);
      }
      this.#blobs.add(hash);
    }
    const proposals = events.filter(({ last }) => last).map(({ actor, proposal }) => ({ actor, id: proposal }));
    const earlier = await this.#store.findAccepted(this.#stream, proposals);
    if (earlier.some(Boolean) || new Set(proposals.map(({ actor, id }) => `${actor}\n${id}`)).size < proposals.length) {
      throw invalidArchive(`a proposal is accepted twice after event ${head}`);
    }
    await mapPaced(events, (stored) => {
      try {
        this.#admit(stored);
      } catch (error) {
        throw invalidArchive(`event ${stored.seq}: ${error instanceof Error ? error.message : error}`);
      }
    });
    await yieldToEventLoop();
    await this.#store.append(this.#stream, head, { events, blobs });
    await yieldToEventLoop();
  }

  #admit(stored: StoredEvent): void {
    const { canvas } = this;
    const { seq, type, last, basedOn, intent, manifest, data } = stored;
    if (seq !== canvas.seq + 1) throw new Error(`it follows event ${canvas.seq}`);
    if (!this.chain.follow(stored) || !data.isWellFormed()) throw new Error("it does not match its hash");
    const event = decode(stored);
    const { error } = LoggedEvent.safeParse(event);
    const refusal = error ? refusalFor(error) : checkRules(canvas, event);
    if (refusal) throw new Refused(refusal);
    // Folds apply a text's updates only when it is read, so a bad one would otherwise show much later.
    const admitted = event.type === "text.edited" ? admitText(canvas, event, event.actor) : event;
    if (isRefusal(admitted)) throw new Refused(admitted);
    if (event.type === "node.updated" && event.data.update) Y.decodeUpdate(fromBase64(event.data.update));
    const isOutOfPlace =
      (type === "project.created") !== (seq === 1) ||
      type === "project.deleted" ||
      (type === "run.started" && !memberOf(canvas, event.actor)) ||
      (!last && (basedOn ?? intent ?? manifest) !== undefined);
    if (isOutOfPlace) throw new Error(`a project's log cannot have this ${type} here`);
    if (type === "project.forked") this.lacksBlob = undefined;
    if (!blobsOf(event).every((blob) => this.#blobs.has(blob))) this.lacksBlob ??= seq;
    apply(canvas, event);
    if (event.type === "asset.added") this.files.add(event.data.hash);
    this.isWhole = last === true;
  }
}
