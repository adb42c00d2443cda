import type { Document } from "@hocuspocus/server";
import { conflict, type Refusal } from "../../../schema/refusal.ts";
import type { AwarenessRelay } from "./awareness-relay.ts";

export const DISCARD: Refusal = conflict(
  "Your document is not from this log as it is now. Discard it and connect again.",
);

/** A Yjs document that sockets attach to: a project's `EventWindow`, or an `Outbox`. */
export interface Channel {
  readonly document: Document;
  readonly presence: AwarenessRelay;
  readonly readOnly: boolean;
  /** Sees each sync message before Yjs does, and throws `Refused` to turn the client away. */
  inspect(type: number, payload: Uint8Array): void;
  /**
   * For a client with this state vector that may not read the first `since` events: an update that skips them, and the
   * state vector to answer in its place. Undefined if the client is past them.
   */
  skip?(stateVector: Uint8Array, since: number): { update: Uint8Array; stateVector: Uint8Array } | undefined;
  close(): void;
}
