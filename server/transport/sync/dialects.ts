import { MessageType } from "@hocuspocus/server";
import * as decoding from "lib0/decoding";
import * as encoding from "lib0/encoding";

/** How a WebSocket protocol's frames map to and from Hocuspocus frames. */
export interface Dialect {
  inbound(bytes: Uint8Array): Uint8Array;
  outbound(bytes: Uint8Array): Uint8Array | undefined;
  /** Set where the address of the socket names the one document and the token. */
  login?: { address: string; token: string | undefined };
}

export const hocuspocus: Dialect = { inbound: (bytes) => bytes, outbound: (bytes) => bytes };

/** y-websocket's frames are Hocuspocus frames without the document's name, and it knows only two of their types. */
export function yWebsocket(room: string, token: string | undefined): Dialect {
  const prefix = encoding.encode((encoder) => encoding.writeVarString(encoder, room));
  return {
    login: { address: room, token },
    inbound: (bytes) => Buffer.concat([prefix, bytes]),
    outbound(bytes) {
      const frame = bytes.subarray(prefix.length);
      const type = decoding.readVarUint(decoding.createDecoder(frame));
      return type === MessageType.Sync || type === MessageType.Awareness ? frame : undefined;
    },
  };
}
