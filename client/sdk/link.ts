import { HocuspocusProvider, HocuspocusProviderWebsocket } from "@hocuspocus/provider";
import WebSocket from "isomorphic-ws";
import * as Y from "yjs";
import { openWindow } from "../../projections/canvas/window.ts";
import type { LoggedEvent } from "../../schema/events.ts";
import { LIMITS } from "../../schema/limits.ts";
import { type Presence, StampedPresence } from "../../schema/presence.ts";
import { isFinal, type Proposal, type Receipt } from "../../schema/proposal.ts";
import { ReceivedReceipts } from "../../schema/wire.ts";
import type { Api } from "./api.ts";

const MAX_IN_FLIGHT = 500;
/** In UTF-16 units of at most three bytes each. A proposal larger than this travels alone. */
const MAX_MESSAGE_LENGTH = LIMITS.frameBytes / 4;
const RETRY_MS = 250;
const HANDSHAKE_MS = 20_000;

/** In Node, closing a socket that is still connecting emits an error, by which time the provider has stopped listening. */
class QuietSocket extends WebSocket {
  constructor(url: string) {
    super(url);
    this.addEventListener("error", () => undefined);
  }
}

export type Peer = StampedPresence & { id: number };

export interface SyncLinkOptions {
  api: Api;
  project: string;
  clientId: number;
  /** The link asks for the events after this one. */
  seq: number;
  pending: ReadonlyMap<string, Proposal>;
  onSynced(): void;
  onEvents(events: LoggedEvent[]): void;
  onReceipts(receipts: Receipt[]): void;
  onPeers(): void;
}

/** One connection, from opening to closing. It has a fresh Yjs document, so there is never a stale one to discard. */
export class SyncLink {
  readonly closed: Promise<void>;
  readonly #options: SyncLinkOptions;
  readonly #doc = new Y.Doc();
  readonly #socket: HocuspocusProviderWebsocket;
  readonly #provider: HocuspocusProvider;
  /** Sent on this link and not to be sent again: still unanswered, or accepted and waiting for its events. */
  readonly #sent = new Set<string>();
  readonly #unanswered = new Map<string, Proposal>();
  /** Refused temporarily. The server waits for the first of these, even if it has landed since and is no longer pending. */
  readonly #toResend = new Map<string, Proposal>();
  /** Caches parsed awareness states, since with many peers few change between two reads. */
  readonly #peers = new WeakMap<object, StampedPresence>();
  #state: "opening" | "sending" | "paused" | "closed" = "opening";
  #timer?: ReturnType<typeof setTimeout>;
  #resolveClosed?: () => void;

  constructor(options: SyncLinkOptions) {
    const { api, project, clientId, seq } = options;
    this.#options = options;
    this.closed = new Promise((resolve) => {
      this.#resolveClosed = resolve;
    });
    openWindow(this.#doc, clientId, seq).observe(({ changes }) => {
      options.onEvents(changes.delta.flatMap(({ insert }) => (Array.isArray(insert) ? insert : [])));
    });
    const close = (): void => this.close();
    this.#timer = setTimeout(close, HANDSHAKE_MS);
    this.#socket = new HocuspocusProviderWebsocket({
      url: `${api.url.replace(/^http/, "ws")}/sync`,
      WebSocketPolyfill: QuietSocket,
      maxAttempts: 1,
      onMaxAttemptsFailed: close,
      onDisconnect: close,
    });
    this.#provider = new HocuspocusProvider({
      websocketProvider: this.#socket,
      name: project,
      token: api.token,
      document: this.#doc,
      onAuthenticationFailed: close,
      onSynced: () => this.#start(),
      onStateless: ({ payload }) => this.#receive(payload),
    });
    this.#provider.awareness?.on("change", options.onPeers);
    this.#provider.attach();
  }

  #start(): void {
    if (this.#state !== "opening") return;
    clearTimeout(this.#timer);
    this.#state = "sending";
    this.#options.onSynced();
    this.flush();
  }

  /** Sends the pending proposals that are due, in order. */
  flush(): void {
    if (this.#state !== "sending") return;
    const { pending } = this.#options;
    for (const id of this.#sent) if (!pending.has(id)) this.#sent.delete(id);
    let batch = "";
    const send = (): void => {
      if (batch) this.#provider.sendStateless(`{"type":"propose","proposals":[${batch}]}`);
      batch = "";
    };
    for (const [id, proposal] of this.#queue()) {
      if (this.#unanswered.size >= MAX_IN_FLIGHT) break;
      if (this.#sent.has(id) || this.#unanswered.has(id)) continue;
      const json = JSON.stringify(proposal);
      if (batch.length + json.length > MAX_MESSAGE_LENGTH) send();
      batch += batch ? `,${json}` : json;
      this.#sent.add(id);
      this.#unanswered.set(id, proposal);
      this.#toResend.delete(id);
    }
    send();
  }

  *#queue(): Iterable<[string, Proposal]> {
    yield* this.#toResend;
    yield* this.#options.pending;
  }

  /** After a temporary refusal, everything in flight gets the same one. Once it all has, it is all sent again. */
  #receive(payload: string): void {
    const message = ReceivedReceipts.safeParse(JSON.parse(payload)).data;
    if (!message || this.#state === "closed") return;
    for (const receipt of message.receipts) {
      const proposal = this.#unanswered.get(receipt.id);
      this.#unanswered.delete(receipt.id);
      if (!proposal || isFinal(receipt)) continue;
      this.#sent.delete(receipt.id);
      this.#toResend.set(receipt.id, proposal);
      this.#state = "paused";
    }
    if (this.#state === "paused" && this.#unanswered.size === 0) {
      this.#timer = setTimeout(() => {
        this.#state = "sending";
        this.flush();
      }, RETRY_MS);
    }
    this.#options.onReceipts(message.receipts);
    this.flush();
  }

  setPresence(presence: Presence): void {
    if (this.#state !== "closed") this.#provider.awareness?.setLocalState(presence);
  }

  peers(): Peer[] {
    return [...(this.#provider.awareness?.getStates() ?? [])].flatMap(([id, state]) => {
      if (id === this.#doc.clientID) return [];
      const presence = this.#peers.get(state) ?? StampedPresence.safeParse(state).data;
      if (!presence) return [];
      this.#peers.set(state, presence);
      return [{ ...presence, id }];
    });
  }

  close(): void {
    if (this.#state === "closed") return;
    this.#state = "closed";
    clearTimeout(this.#timer);
    this.#provider.destroy();
    this.#socket.destroy();
    this.#resolveClosed?.();
  }
}
