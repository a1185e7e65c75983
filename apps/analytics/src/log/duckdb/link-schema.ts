import type { SqliteSchema } from '@shorthop/platform/sqlite';

// DuckDB scans, so what is looked up by link stays in SQLite, in `clicks.db`.

export const linkSchema: SqliteSchema = {
  name: 'clicks',
  minCompatibleVersion: 3,
  migrations: [
    `CREATE TABLE tallies (
      subject TEXT NOT NULL,
      span INTEGER NOT NULL,
      start INTEGER NOT NULL,
      owner TEXT,
      clicks INTEGER NOT NULL,
      bots INTEGER NOT NULL,
      written_at INTEGER NOT NULL,
      lists TEXT NOT NULL,
      PRIMARY KEY (subject, span, start)
    ) STRICT;
    CREATE INDEX tallies_by_owner ON tallies (owner, span, start, subject, clicks) WHERE owner IS NOT NULL;

    CREATE TABLE erased_links (link TEXT PRIMARY KEY, written_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    CREATE TABLE producers (producer TEXT PRIMARY KEY, sequence INTEGER NOT NULL) STRICT, WITHOUT ROWID;

    CREATE TABLE journal (id INTEGER PRIMARY KEY, batch TEXT NOT NULL) STRICT;
    -- One row while a fold is under way: batches up to last_batch are in the tallies of links up to last_link.
    CREATE TABLE fold (last_batch INTEGER NOT NULL, last_link TEXT NOT NULL) STRICT;`,
    // The latest `written_at`, which is a position in the order of writes and not a time.
    `CREATE TABLE last_write (written_at INTEGER NOT NULL) STRICT;
    INSERT INTO last_write SELECT coalesce(max(written_at), 0)
      FROM (SELECT written_at FROM tallies UNION ALL SELECT written_at FROM erased_links);`,
    // `convertTallies` then moves the tallies and the journal to DuckDB, and drops their tables.
    `CREATE TABLE moved_links (
      link TEXT PRIMARY KEY, workspace TEXT NOT NULL, version INTEGER NOT NULL, written_at INTEGER NOT NULL
    ) STRICT, WITHOUT ROWID;

    CREATE TABLE totals (link TEXT PRIMARY KEY, workspace TEXT, clicks INTEGER NOT NULL) STRICT, WITHOUT ROWID;
    CREATE INDEX totals_by_workspace ON totals (workspace) WHERE workspace IS NOT NULL;
    -- The last write of rows that the totals hold. Without a row, they must be added up anew.
    CREATE TABLE totals_through (written INTEGER NOT NULL) STRICT;`,
  ],
};
