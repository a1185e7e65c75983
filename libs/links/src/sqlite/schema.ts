import { join } from 'node:path';
import { migrate, openDatabase, type Database } from '@shorthop/platform/sqlite';

const FORMAT_1 = `
  -- All that a visit needs, one descent away. The rest of the link is at its position in links.
  CREATE TABLE routes (id TEXT PRIMARY KEY, route TEXT NOT NULL, position INTEGER NOT NULL) STRICT, WITHOUT ROWID;

  CREATE TABLE links (
    position INTEGER PRIMARY KEY,
    id TEXT NOT NULL,
    created_at INTEGER NOT NULL,
    written_at INTEGER NOT NULL,
    write_id TEXT NOT NULL,
    purge_at INTEGER,
    remind_at INTEGER,
    recheck_at INTEGER,
    rest TEXT NOT NULL
  ) STRICT;
  CREATE INDEX links_by_write ON links (written_at);
  CREATE INDEX links_to_purge ON links (purge_at) WHERE purge_at IS NOT NULL;
  CREATE INDEX links_to_remind ON links (remind_at) WHERE remind_at IS NOT NULL;
  CREATE INDEX links_to_recheck ON links (recheck_at) WHERE recheck_at IS NOT NULL;

  CREATE TABLE changes (
    id TEXT NOT NULL, version INTEGER NOT NULL, change TEXT NOT NULL, PRIMARY KEY (id, version)
  ) STRICT, WITHOUT ROWID;

  -- The catalogue that listings and searches read. A trigram index takes several times as long to write.
  CREATE TABLE sheets (
    owner_id TEXT NOT NULL,
    start INTEGER NOT NULL,
    states INTEGER NOT NULL,
    soonest_end INTEGER NOT NULL,
    latest_end INTEGER NOT NULL,
    sieve BLOB NOT NULL,
    PRIMARY KEY (owner_id, start)
  ) STRICT, WITHOUT ROWID;
  CREATE TABLE sheet_entries (start INTEGER PRIMARY KEY, facts BLOB NOT NULL, texts TEXT NOT NULL) STRICT;

  -- Hosts and destinations. They arrive in no order, which costs FTS5 far less than it would a b-tree.
  CREATE VIRTUAL TABLE link_terms USING fts5 (terms, content = '', detail = none, columnsize = 0, tokenize = ascii);
  INSERT INTO link_terms (link_terms, rank) VALUES ('secure-delete', 1);
`;

export function openLinksDatabase(dataDir: string): Database {
  const database = openDatabase(join(dataDir, 'links.db'));
  migrate(database, { name: 'links', migrations: [FORMAT_1], minCompatibleVersion: 1 });
  return database;
}
