import type { SqliteSchema } from '@shorthop/platform/sqlite';

export const clicksSchema: SqliteSchema = {
  name: 'clicks',
  minCompatibleVersion: 2,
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
    // The latest `written_at`. Each transaction takes a greater one, even if the clock has been set back.
    `CREATE TABLE last_write (written_at INTEGER NOT NULL) STRICT;
    INSERT INTO last_write SELECT coalesce(max(written_at), 0)
      FROM (SELECT written_at FROM tallies UNION ALL SELECT written_at FROM erased_links);`,
  ],
};
