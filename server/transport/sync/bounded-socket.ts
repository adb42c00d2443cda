import type { Duplex } from "node:stream";
import type { WebSocketLike } from "@hocuspocus/server";
import type { WebSocket } from "ws";
import { nextTurn } from "../../../events/event-loop.ts";
import { LIMITS } from "../../../schema/limits.ts";
import type { Dialect } from "./dialects.ts";

const HEARTBEAT_MS = 15_000;
const CLOSE_GRACE_MS = 1_000;
/** A client that leaves this much unread is cut off. It loses nothing: it catches up when it connects again. */
const MAX_UNREAD_BYTES = 8 * LIMITS.frameBytes;
/** The same for small frames, each of which costs more memory than its bytes. */
const MAX_UNREAD_FRAMES = 50_000;
/** While this much of a client's input waits for an answer, no more is read from it. */
const MAX_BACKLOG_BYTES = LIMITS.frameBytes;
const BYTES_PER_WAITING_FRAME = 1_024;

/** A WebSocket that cannot use up the server's memory by flooding, by not reading, or by vanishing. */
export class BoundedSocket implements WebSocketLike {
  readonly #socket: WebSocket;
  readonly #stream: Duplex;
  readonly #dialect: Dialect;
  #backlog = 0;
  /** The frames that have been sent since the connection last kept up. */
  #unread = 0;
  /** Set once no more input is taken. It is called when all that was taken has been answered. */
  #onAnswered?: () => void;

  /** `stream` is the connection under `socket`. */
  constructor(socket: WebSocket, stream: Duplex, dialect: Dialect) {
    this.#stream = stream;
    this.#socket = socket;
    this.#dialect = dialect;
    let alive = true;
    const heartbeat = setInterval(() => {
      if (!alive && !socket.isPaused) return socket.terminate();
      alive = false;
      socket.ping();
    }, HEARTBEAT_MS);
    const heard = (): void => {
      alive = true;
    };
    socket
      .on("ping", () => this.#keepsUp())
      .on("pong", heard)
      .on("message", heard)
      .on("close", () => clearInterval(heartbeat));
    // `ws` closes the socket itself after a broken or oversized frame.
    socket.on("error", () => undefined);
  }

  get readyState(): number {
    return this.#socket.readyState;
  }

  get isOpen(): boolean {
    return this.#socket.readyState === this.#socket.OPEN && !this.#onAnswered;
  }

  send(bytes: Uint8Array): void {
    const frame = this.#dialect.outbound(bytes);
    if (!frame || !this.#keepsUp()) return;
    this.#cork();
    this.#socket.send(frame);
  }

  /** Counts a frame that is about to go out, such as the pong that `ws` sends by itself. */
  #keepsUp(): boolean {
    this.#unread = this.#stream.writableNeedDrain ? this.#unread + 1 : 0;
    if (this.#unread <= MAX_UNREAD_FRAMES && this.#socket.bufferedAmount <= MAX_UNREAD_BYTES) return true;
    this.#socket.terminate();
    return false;
  }

  /**
   * A commit's events and its receipts, which follow a tick later, leave in one system call. Waiting any longer, for the
   * next turn of the event loop, would put them behind a round of reading.
   */
  #cork(): void {
    if (this.#stream.writableCorked) return;
    this.#stream.cork();
    process.nextTick(() => process.nextTick(() => this.#stream.uncork()));
  }

  /** Counts a frame as waiting until the returned function is called. */
  hold(bytes: number): () => void {
    const weight = bytes + BYTES_PER_WAITING_FRAME;
    this.#backlog += weight;
    if (this.#backlog > MAX_BACKLOG_BYTES) this.#socket.pause();
    return () => {
      this.#backlog -= weight;
      if (this.#backlog <= MAX_BACKLOG_BYTES && this.#socket.isPaused) this.#socket.resume();
      if (this.#backlog === 0) this.#onAnswered?.();
    };
  }

  /** Takes no more input, lets the receipts for what it has taken leave, and closes. */
  async finish(code: number, reason: string): Promise<void> {
    await new Promise<void>((answered) => {
      this.#onAnswered = answered;
      if (this.#backlog === 0) answered();
    });
    await nextTurn();
    this.close(code, reason);
    setTimeout(() => this.#socket.terminate(), CLOSE_GRACE_MS).unref();
  }

  /** A close frame has room for 123 bytes of reason. */
  close(code?: number, reason = ""): void {
    const { read } = new TextEncoder().encodeInto(reason, new Uint8Array(123));
    this.#socket.close(code, reason.slice(0, read));
  }
}
