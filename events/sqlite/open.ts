import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import Database from "better-sqlite3";
import type { Store } from "../store.ts";
import { discardLeftovers } from "./long-writes.ts";
import { assertMigrated, checkVersion, migrate } from "./migrations.ts";
import { SqliteStore } from "./store.ts";

export const LOG_FILE = "pentimento.db";

/** SQLite's own file lock, which the system lifts when the process dies, so a crash leaves nothing to clean up. */
export function lockFolder(folder: string): Database.Database {
  let lock: Database.Database | undefined;
  try {
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    lock = new Database(join(folder, "server.lock"), { timeout: 0 });
    lock.pragma("journal_mode = MEMORY");
    return lock.exec("BEGIN EXCLUSIVE");
  } catch (cause) {
    lock?.close();
    const message =
      cause instanceof Database.SqliteError && cause.code === "SQLITE_BUSY"
        ? `The data folder ${folder} is in use by another server. Stop that one, or choose another with --data.`
        : `${folder} cannot be the data folder (${cause}). Choose another with --data.`;
    throw new Error(message, { cause });
  }
}

function connect(folder: string, prepare: (db: Database.Database) => void, lock?: Database.Database): Store {
  const file = join(folder, LOG_FILE);
  let db: Database.Database | undefined;
  const close = (): void => {
    db?.close();
    lock?.close();
  };
  try {
    db = new Database(file);
    checkVersion(db);
    db.pragma("journal_mode = WAL");
    db.pragma("synchronous = FULL");
    db.pragma("secure_delete = ON");
    prepare(db);
    return new SqliteStore(db, close);
  } catch (error) {
    close();
    if (!(error instanceof Database.SqliteError)) throw error;
    throw new Error(`The database ${file} cannot be opened: ${error.message}.`, { cause: error });
  }
}

/** Opens a data folder as its one server, creating or migrating it as needed. */
export function openSqlite(folder: string): Store {
  const prepare = (db: Database.Database): void => {
    migrate(db);
    discardLeftovers(db);
  };
  return connect(folder, prepare, lockFolder(folder));
}

/** Opens a data folder for maintenance, beside a server if one is running. SQLite checks its own pages first. */
export function inspectSqlite(folder: string): Store {
  if (!existsSync(join(folder, LOG_FILE)))
    throw new Error(`${folder} is not a Pentimento data folder: it has no ${LOG_FILE}.`);
  return connect(folder, (db) => {
    assertMigrated(db);
    const verdict = db.pragma("integrity_check(1)", { simple: true });
    if (verdict !== "ok") throw new Error(`The database ${db.name} is damaged: ${verdict}`);
  });
}
