import type { Logger } from "pino";
import { nextTurn } from "../event-loop.ts";
import type { Peers } from "../peers.ts";
import type { ListenConnection } from "./listen-connection.ts";

/** Batches messages between servers. One NOTIFY is in flight at a time, and messages added meanwhile share the next. */
export class NotifyBatcher {
  sending?: Promise<void>;
  readonly #server: string;
  readonly #line: ListenConnection;
  readonly #events: Peers["events"];
  readonly #log: Logger;
  readonly #unsent = new Map<string, [string, unknown]>();

  constructor(server: string, line: ListenConnection, events: Peers["events"], log: Logger) {
    this.#server = server;
    this.#line = line;
    this.#events = events;
    this.#log = log;
  }

  add(topic: string, key: string, note: unknown): void {
    this.#unsent.set(`${topic} ${key}`, [topic, note]);
    this.sending ??= this.#send();
  }

  async #send(): Promise<void> {
    await nextTurn();
    while (this.#unsent.size > 0) {
      const message = JSON.stringify({ from: this.#server, notes: [...this.#unsent.values()] });
      this.#unsent.clear();
      await this.#line.send(message).catch(() => undefined);
    }
    this.sending = undefined;
  }

  hear(message: string): void {
    try {
      const { from, notes } = JSON.parse(message);
      if (from !== this.#server) for (const [topic, note] of notes) this.#events.emit(topic, note);
    } catch (err) {
      this.#log.warn({ err }, "A message from another server was not understood");
    }
  }
}
