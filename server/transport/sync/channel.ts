import type { Document } from "@hocuspocus/server";
import type { AwarenessRelay } from "./awareness-relay.ts";

/** A Yjs document that sockets attach to: a project's `EventWindow`, or an `Outbox`. */
export interface Channel {
  readonly document: Document;
  readonly presence: AwarenessRelay;
  readonly readOnly: boolean;
  /** Sees each sync message before Yjs does, and throws `Refused` to turn the client away. */
  inspect(type: number, payload: Uint8Array): void;
  close(): void;
}
