import { randomUUID } from "node:crypto";
import { EventEmitter } from "node:events";
import type pg from "pg";
import type { Logger } from "pino";
import type { Claim, ClusterMessages, LockedStream, Peers } from "../peers.ts";
import { StorageFault, type Store, type Stream } from "../store.ts";
import { ListenConnection } from "./listen-connection.ts";
import { NotifyBatcher } from "./notify-batcher.ts";
import type { Sql } from "./sql.ts";
import { STREAMS } from "./store.ts";

const BEATS_PER_LEASE = 10;

interface Parts {
  config: pg.ClientConfig & { application_name: string };
  pool: Sql;
  storeOn(sql: Sql): Store;
  leaseMs: number;
  log: Logger;
}

/**
 * Whether the claim's lease still exists. The row lock keeps the lease from being deleted until this transaction ends.
 */
const holds = async (sql: Sql, { epoch, lost }: Claim): Promise<boolean> =>
  (await sql.rows("SELECT FROM terms WHERE id = $1 FOR KEY SHARE", term)).length > 0 && !lost.aborted;

/**
 * Each server holds a lease, a row of the table `terms`, and renews it by the database's clock. Its claims reference
 * that row. Any server deletes an expired lease, which frees its claims, and every write under a claim first locks the
 * lease's row. So a server that resumes after a long pause cannot write under its old claims, even before it notices.
 */
export class PostgresPeers implements Peers {
  readonly events: Peers["events"] = new EventEmitter();
  readonly #parts: Parts;
  readonly #server: string;
  readonly #line: ListenConnection;
  readonly #held = new Map<string, AbortController>();
  readonly #post: NotifyBatcher;
  #term = randomUUID();
  #beating?: Promise<void>;
  #timer?: NodeJS.Timeout;
  #isCutOff = false;
  #hasLeft = false;

  constructor(parts: Parts) {
    this.#parts = parts;
    this.#server = parts.config.application_name;
    this.#line = new ListenConnection({ ...parts.config, query_timeout: parts.leaseMs }, (message) =>
      this.#post.hear(message),
    );
    this.#post = new NotifyBatcher(this.#server, this.#line, this.events, parts.log);
    this.events.setMaxListeners(0);
  }

  async join(): Promise<void> {
    await this.#beginTerm();
    this.#timer = setInterval(() => {
      this.#beating ??= this.#beat().finally(() => (this.#beating = undefined));
    }, this.#parts.leaseMs / BEATS_PER_LEASE).unref();
  }

  get isCutOff(): boolean {
    return this.#isCutOff;
  }

  get #lease(): string {
    return `${this.#parts.leaseMs} milliseconds`;
  }

  async #beginTerm(): Promise<void> {
    await this.#line.rows("INSERT INTO terms VALUES ($1, $2, now() + $3)", this.#term, this.#server, this.#lease);
  }

  async #beat(): Promise<void> {
    const { log } = this.#parts;
    try {
      const wasDeposed = !(await this.#renew());
      if (wasDeposed) {
        log.warn("This server was taken for dead, and has lost its jobs");
        this.#term = randomUUID();
        for (const job of this.#held.values()) job.abort();
        this.#held.clear();
        await this.#beginTerm();
      }
      // After an outage, the reply that reported an expired lease may have been lost.
      if ((await this.#reap()) || wasDeposed || this.#isCutOff) this.events.emit("nodeLost");
      if (this.#isCutOff) log.info("The database answers again");
      this.#isCutOff = false;
    } catch (err) {
      if (!this.#isCutOff) log.error({ err }, "The database does not answer");
      this.#isCutOff = true;
    }
  }

  /** Renews the lease, and deletes any claim whose release failed. False if the lease is gone. */
  async #renew(): Promise<boolean> {
    const renewed = await this.#line.rows(
      `WITH freed AS (DELETE FROM claims WHERE term = $1 AND job <> ALL ($3))
       UPDATE terms SET expires_at = now() + $2 WHERE id = $1 RETURNING id`,
      ...[this.#term, this.#lease, [...this.#held.keys()]],
    );
    return renewed.length > 0;
  }

  /**
   * Deletes expired leases. A paused server may hold row locks, so its sessions are terminated first, and its lease is
   * then deleted at this heartbeat or the next.
   */
  async #reap(): Promise<boolean> {
    const expired = await this.#line.rows<{ server: string }>("SELECT server FROM terms WHERE expires_at < now()");
    const servers = expired.map(({ server }) => server);
    if (servers.length === 0) return false;
    await this.#line.rows(
      `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
       WHERE application_name = ANY ($1) AND application_name <> $2 AND usename = current_user`,
      ...[servers, this.#server],
    );
    const reaped = await this.#line.rows(
      "DELETE FROM terms WHERE id IN (SELECT id FROM terms WHERE expires_at < now() FOR UPDATE SKIP LOCKED) RETURNING id",
    );
    return reaped.length > 0;
  }

  async claim(job: string): Promise<Claim | undefined> {
    if (this.#held.has(job) || this.#hasLeft) return undefined;
    const term = this.#term;
    const lost = new AbortController();
    this.#held.set(job, lost);
    const release = (): void => {
      if (this.#held.get(job) !== lost) return;
      this.#held.delete(job);
      lost.abort();
      if (this.#hasLeft) return;
      this.#line.rows("DELETE FROM claims WHERE job = $1 AND term = $2", job, term).catch(() => undefined);
    };
    let isWon = false;
    try {
      const won = await this.#line.rows(
        `INSERT INTO claims SELECT $1, id FROM terms WHERE id = $2 FOR KEY SHARE
         ON CONFLICT (job) DO UPDATE SET term = excluded.term WHERE claims.term = excluded.term RETURNING job`,
        ...[job, term],
      );
      isWon = won.length > 0 && !lost.signal.aborted;
      return isWon ? { epoch, lost: lost.signal, release } : undefined;
    } finally {
      if (!isWon && this.#held.get(job) === lost) this.#held.delete(job);
    }
  }

  withStreamLock<Result>(id: string, work: (turn: LockedStream) => Promise<Result>): Promise<Result> {
    return this.#parts.pool.transaction(async (sql) => {
      // This lock lets forks and snapshots, which only need the row to stay, go on beside a commit.
      const [stream] = await sql.rows<Stream>(`${STREAMS} WHERE id = $1 FOR NO KEY UPDATE`, id);
      return work({ stream, store: this.#parts.storeOn(sql), holds: (claim) => holds(sql, claim) });
    });
  }

  withClaim<Result>(claim: Claim, work: (store: Store) => Promise<Result>): Promise<Result> {
    return this.#parts.pool.transaction(async (sql) => {
      if (!(await holds(sql, claim))) throw new StorageFault("This job is no longer this server's");
      return work(this.#parts.storeOn(sql));
    });
  }

  async heads(streams: string[]): Promise<Map<string, Stream>> {
    const found = await this.#parts.pool.rows<Stream>(`${STREAMS} WHERE id = ANY ($1)`, streams);
    return new Map(found.map((stream) => [stream.id, stream]));
  }

  publish<Topic extends keyof ClusterMessages>(topic: Topic, key: string, note: ClusterMessages[Topic]): void {
    if (!this.#hasLeft) this.#post.add(topic, key, note);
  }

  /** Expires the lease now, so that the next heartbeat of any other server takes the jobs over. */
  async leave(): Promise<void> {
    this.#hasLeft = true;
    if (!this.#timer) return this.#line.close();
    clearInterval(this.#timer);
    await Promise.all([this.#beating, this.#post.sending]);
    await this.#line
      .rows(
        `WITH freed AS (DELETE FROM claims WHERE term = $1) UPDATE terms SET expires_at = '-infinity' WHERE id = $1`,
        this.#term,
      )
      .catch(() => undefined);
    await this.#line.close();
  }
}
