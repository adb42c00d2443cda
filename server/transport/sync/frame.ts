import * as decoding from "lib0/decoding";

/** A frame of the Hocuspocus protocol: the document's address, the message type, and fields that are read in turn. */
export class Frame {
  readonly bytes: Uint8Array;
  readonly address: string;
  readonly type: number;
  readonly #decoder: decoding.Decoder;

  constructor(bytes: Uint8Array) {
    this.bytes = bytes;
    this.#decoder = decoding.createDecoder(bytes);
    this.address = this.text();
    this.type = this.number();
  }

  number(): number {
    return decoding.readVarUint(this.#decoder);
  }

  text(): string {
    return decoding.readVarString(this.#decoder);
  }

  payload(): Uint8Array {
    return decoding.readVarUint8Array(this.#decoder);
  }
}
