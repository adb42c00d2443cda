import { Document } from "@hocuspocus/server";
import { messageYjsSyncStep1 } from "y-protocols/sync";
import * as Y from "yjs";
import type { Peers } from "../../../events/peers.ts";
import { proposalBoundary, readEvents } from "../../../events/read.ts";
import type { Store } from "../../../events/store.ts";
import { openWindow, skipEvents } from "../../../projections/canvas/window.ts";
import type { LoggedEvent } from "../../../schema/events.ts";
import { Refused } from "../../../schema/refusal.ts";
import type { Room } from "../../core/bridge/room.ts";
import { AwarenessRelay } from "./awareness-relay.ts";
import { type Channel, DISCARD } from "./channel.ts";
import { pushEvents } from "./push-events.ts";

const KEPT_EVENTS = 1_000;
/** Trimming waits for this many more, since each trim is sent to every client. */
const TRIM_STEP = 250;

/** A project's shared document: its latest events, which only the server appends to. */
export class EventWindow implements Channel {
  readonly readOnly = true;
  readonly document: Document;
  readonly presence: AwarenessRelay;
  readonly #room: Room;
  readonly #events: Y.Array<LoggedEvent>;

  static async open(store: Store, room: Room): Promise<EventWindow> {
    const [head, clientId] = [room.canvas.seq, room.clientId];
    const meanwhile: LoggedEvent[][] = [];
    const collect = (events: LoggedEvent[]): number => meanwhile.push(events);
    room.on("committed", collect);
    try {
      const start = await proposalBoundary(store, room.id, Math.max(0, head - KEPT_EVENTS));
      const recent = await readEvents(store, room.id, start, head);
      return new EventWindow(room, clientId, start, recent.concat(meanwhile.flat()), store.peers);
    } finally {
      room.off("committed", collect);
    }
  }

  private constructor(room: Room, clientId: number, start: number, events: LoggedEvent[], peers?: Peers) {
    const project = room.id;
    this.#room = room;
    this.document = new Document(room.id);
    this.presence = new AwarenessRelay(this.document, (update) =>
      peers?.publish("presence", `${project} ${update.id}`, { project, ...update }),
    );
    this.#events = openWindow(this.document, clientId, start);
    this.document.clientID = clientId;
    this.#append(events);
    room.on("committed", this.#append);
    room.on("presence", this.#relay);
    for (const run of room.present.keys()) this.#relay(run);
    peers?.publish("arrival", project, { project });
  }

  readonly #relay = (run: string): void => this.presence.relay(run, this.#room.present.get(run));

  /** One transaction and one flush per commit. Only what earlier flushes have sent is trimmed. */
  readonly #append = (events: LoggedEvent[]): void => {
    this.document.transact((transaction) => {
      const surplus = this.#events.length - KEPT_EVENTS;
      if (surplus >= TRIM_STEP) {
        this.#events.delete(0, this.#events.slice(0, surplus).findLastIndex(({ last }) => last) + 1);
      }
      pushEvents(transaction, this.#events, events);
    });
    this.document.flush();
  };

  /** Yjs would merge a document from another history without noticing, and the client would miss events for good. */
  inspect(type: number, payload: Uint8Array): void {
    // This window was filled before an erasure. It closes with its last client.
    if (this.document.clientID !== this.#room.clientId) throw new Refused(DISCARD);
    if (type !== messageYjsSyncStep1) return;
    for (const [client, clock] of Y.decodeStateVector(payload)) {
      if (client !== this.#room.clientId || clock > this.#room.canvas.seq) throw new Refused(DISCARD);
    }
  }

  skip(stateVector: Uint8Array, since: number): { update: Uint8Array; stateVector: Uint8Array } | undefined {
    const { clientID } = this.document;
    if ((Y.decodeStateVector(stateVector).get(clientID) ?? 0) >= since) return undefined;
    return { update: skipEvents(clientID, since), stateVector: Y.encodeStateVector(new Map([[clientID, since]])) };
  }

  close(): void {
    this.#room.off("committed", this.#append);
    this.#room.off("presence", this.#relay);
    this.document.destroy();
  }
}
