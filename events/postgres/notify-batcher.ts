import type { Logger } from "pino";
import { nextTurn } from "../event-loop.ts";
import type { Peers } from "../peers.ts";
import type { ListenConnection } from "./listen-connection.ts";

/** Batches messages between servers. One NOTIFY is in flight at a time, and messages added meanwhile share the next. */
export class NotifyBatcher {
  sending?: Promise<void>;
  readonly #server: string;
  readonly #connection: ListenConnection;
  readonly #events: Peers["events"];
  readonly #log: Logger;
  readonly #unsent = new Map<string, [string, unknown]>();

  constructor(server: string, connection: ListenConnection, events: Peers["events"], log: Logger) {
    this.#server = server;
    this.#connection = connection;
    this.#events = events;
    this.#log = log;
  }

  add(topic: string, key: string, payload: unknown): void {
    this.#unsent.set(`${topic} ${key}`, [topic, payload]);
    this.sending ??= this.#send();
  }

  async #send(): Promise<void> {
    await nextTurn();
    while (this.#unsent.size > 0) {
      const message = JSON.stringify({ from: this.#server, notes: [...this.#unsent.values()] });
      this.#unsent.clear();
      await this.#connection.send(message).catch(() => undefined);
    }
    this.sending = undefined;
  }

  receive(message: string): void {
    try {
      const { from, notes } = JSON.parse(message);
      if (from !== this.#server) for (const [topic, payload] of notes) this.#events.emit(topic, payload);
    } catch (err) {
      this.#log.warn({ err }, "A message from another server was not understood");
    }
  }
}
