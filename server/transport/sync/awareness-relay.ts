import { randomInt } from "node:crypto";
import type { Connection, Document } from "@hocuspocus/server";
import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";
import { applyAwarenessUpdate } from "y-protocols/awareness";
import type { ClusterMessages } from "../../../events/peers.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Member } from "../../../schema/member.ts";
import type { StampedPresence } from "../../../schema/presence.ts";
import { invalid, Refused, tooLarge } from "../../../schema/refusal.ts";

/** A Yjs client has one awareness id, and draws another only on a collision. */
const IDS_PER_CONNECTION = 4;

/**
 * Presence traffic grows with the square of the number of clients, and must not starve edits. So each document has a
 * fixed bandwidth for it: with few clients every state is sent at once, and with hundreds each client's latest state is
 * queued.
 */
const BYTES_PER_MS = 40_000;
const BYTES_PER_ROUND = 3_000_000;
/** What one system call costs, in the bytes that could be copied in the time. */
const BYTES_PER_SEND = 2_000;

/** An awareness state with its sender's identity added. A null state means that the client has left. */
export type AwarenessUpdate = Omit<ClusterMessages["presence"], "project">;

const updateOf = (id: number, clock: number, state: object | null): Uint8Array =>
  encoding.encode((encoder) => {
    for (const number of [1, id, clock]) encoding.writeVarUint(encoder, number);
    encoding.writeVarString(encoder, JSON.stringify(state));
  });

const nestsWithin = (value: unknown, depth: number): boolean =>
  typeof value !== "object" ||
  value === null ||
  (depth > 0 && Object.values(value).every((inner) => nestsWithin(inner, depth - 1)));

/**
 * Decides which connection may use which awareness id in one document, and adds the sender's identity to each state.
 */
export class AwarenessRelay {
  readonly #document: Document;
  readonly #owners = new Map<number, { actor: string; connection?: Connection }>();
  readonly #claimed = new WeakMap<Connection, Set<number>>();
  readonly #relayed = new Map<string, number>();
  readonly #waiting = new Map<number, AwarenessUpdate & { connection?: Connection }>();
  readonly #publish?: (entry: AwarenessUpdate) => void;
  #pause?: NodeJS.Timeout;

  /** `publish` forwards the states of this server's clients to other servers. */
  constructor(document: Document, publish?: (entry: AwarenessUpdate) => void) {
    this.#document = document;
    this.#publish = publish;
  }

  receive(connection: Connection, { actor, name, kind }: Member, update: Uint8Array): void {
    const user: StampedPresence["user"] = { actor, name, kind };
    const decoder = decoding.createDecoder(update);
    for (let entries = decoding.readVarUint(decoder); entries > 0; entries--) {
      const id = decoding.readVarUint(decoder);
      const clock = decoding.readVarUint(decoder);
      const json = decoding.readVarString(decoder);
      if (!this.#claim(connection, actor, id, clock, json === "null")) continue;
      if (json.length > LIMITS.presenceBytes) {
        throw new Refused(tooLarge(`A presence state is at most ${LIMITS.presenceBytes} characters of JSON.`));
      }
      const state = JSON.parse(json);
      // JSON.parse takes any depth, but JSON.stringify overflows the stack, and would do so later, when the sender can
      // no longer be refused.
      if (!nestsWithin(state, LIMITS.presenceDepth)) {
        throw new Refused(invalid(`A presence state is at most ${LIMITS.presenceDepth} levels deep.`));
      }
      // Hocuspocus skips this for an id that it has seen before, and the state would then outlive the connection.
      if (state !== null) this.#document.getClients(connection).add(id);
      this.#waiting.set(id, { id, clock, actor, state: state === null ? null : { ...state, user }, connection });
    }
    if (!this.#pause) this.#flush();
  }

  /** Takes a state from a client of another server. A client that has moved here since has a newer clock. */
  receiveRemote(entry: AwarenessUpdate): void {
    const { id, clock, actor } = entry;
    const owner = this.#owners.get(id);
    if (owner && owner.actor !== actor) return;
    if (owner?.connection) {
      if (entry.state === null || clock <= (this.#waiting.get(id)?.clock ?? this.#clockOf(id))) return;
      this.#document.getClients(owner.connection).delete(id);
    }
    this.#owners.set(id, { actor });
    this.#waiting.set(id, entry);
    if (!this.#pause) this.#flush();
  }

  /** Publishes the state of every local client to the other servers. */
  announceAll(): void {
    for (const [id, { actor, connection }] of this.#owners) {
      const state = connection && this.#document.awareness.states.get(id);
      if (state) this.#publish?.({ id, clock: this.#clockOf(id), actor, state });
    }
  }

  #clockOf(id: number): number {
    return this.#document.awareness.meta.get(id)?.clock ?? 0;
  }

  /** Sends the states that have waited longest, then pauses in proportion to the bytes sent. */
  #flush(): void {
    const listeners = this.#document.connections.size;
    let bytes = 0;
    for (const [id, { connection, ...entry }] of this.#waiting) {
      if (bytes > BYTES_PER_ROUND) break;
      this.#waiting.delete(id);
      if (connection && !this.#document.hasConnection(connection)) continue;
      const update = updateOf(id, entry.clock, entry.state);
      if (connection) {
        this.#document.applyAwarenessUpdate(connection, update);
        this.#publish?.(entry);
      } else applyAwarenessUpdate(this.#document.awareness, update, null);
      bytes += update.length * listeners;
    }
    const pauseMs = (bytes + listeners * BYTES_PER_SEND) / BYTES_PER_MS;
    this.#pause = bytes > 0 ? setTimeout(() => this.#flush(), pauseMs).unref() : undefined;
  }

  /** Sets the presence of a run, which has no socket. */
  relay(run: string, state: StampedPresence | undefined): void {
    const id = this.#relayed.get(run) ?? randomInt(1, 2 ** 32);
    this.#relayed.set(run, id);
    this.#owners.set(id, { actor: run });
    applyAwarenessUpdate(this.#document.awareness, updateOf(id, this.#clockOf(id) + 1, state ?? null), null);
  }

  /**
   * y-websocket clients echo their peers' states. An echo never has a newer clock than the one that we sent out, so
   * only a newer clock moves an id to another connection, and only to one of the same actor.
   */
  #claim(connection: Connection, actor: string, id: number, clock: number, isRemoval: boolean): boolean {
    const owner = this.#owners.get(id);
    if (owner?.connection === connection) return true;
    if (isRemoval || (owner && owner.actor !== actor)) return false;
    if (clock <= this.#clockOf(id)) return false;
    const claimed = this.#claimed.get(connection) ?? new Set();
    if (claimed.size >= IDS_PER_CONNECTION && !claimed.has(id)) return false;
    this.#claimed.set(connection, claimed.add(id));
    if (owner?.connection) this.#document.getClients(owner.connection).delete(id);
    this.#owners.set(id, { actor, connection });
    return true;
  }

  /** Detaches a connection. Its awareness ids stay reserved for its actor, so nobody else can take them. */
  forget(connection: Connection): void {
    for (const id of this.#claimed.get(connection) ?? []) {
      const owner = this.#owners.get(id);
      if (owner?.connection !== connection) continue;
      owner.connection = undefined;
      this.#publish?.({ id, clock: this.#clockOf(id), actor: owner.actor, state: null });
    }
  }
}
