import type { Database } from 'better-sqlite3';
import { OperatorError } from '../errors';

export interface SqliteSchema {
  /** Several schemas may share a file; each keeps its own format version under this name. */
  name: string;
  /** The steps to format 1, 2, and so on, as SQL or code. They share one transaction. A released step never changes. */
  migrations: (string | ((database: Database) => void))[];
  /** The oldest format whose code can still use the newest tables. Raising it makes an upgrade one-way. */
  minCompatibleVersion: number;
}

interface Format {
  version: number;
  /** The stored name of `minCompatibleVersion`, which every release reads. */
  oldest_user: number;
}

export function migrate(database: Database, { name, migrations, minCompatibleVersion }: SqliteSchema): void {
  database.exec(`CREATE TABLE IF NOT EXISTS formats (
    name TEXT PRIMARY KEY, version INTEGER NOT NULL, oldest_user INTEGER NOT NULL) STRICT`);
  const select = database.prepare<[string], Format>(
    'SELECT version, oldest_user FROM formats WHERE name = ?',
  );
  const stored = (): Format => select.get(name) ?? { version: 0, oldest_user: 0 };

  if (stored().oldest_user > migrations.length) {
    throw new OperatorError(
      `${database.name} holds ${name} in format ${stored().version}, from a newer Shorthop. Upgrade to use it.`,
    );
  }
  // Nothing is written when nothing is due, so that a server can start on a full disk.
  if (stored().version >= migrations.length) return;

  database
    .transaction(() => {
      // Read again under the lock: another process may have migrated meanwhile.
      for (const step of migrations.slice(stored().version)) {
        if (typeof step === 'string') database.exec(step);
        else step(database);
      }
      database
        .prepare('REPLACE INTO formats VALUES (?, ?, ?)')
        .run(name, migrations.length, minCompatibleVersion);
    })
    .immediate();
}
