import type { Database } from '@shorthop/platform/sqlite';

interface PageKey {
  term: Buffer;
  /** The ids of the segments that have this key, as a JSON array. */
  segids: string;
}

/** FTS5 puts this byte before every token of its main index. */
const keyOf = (token: string): Buffer => Buffer.from(`0${token}`);

/**
 * FTS5 finds a page by the start of its first token, and keeps that key in `link_words_idx` even after a secure delete
 * of the token. The returned function moves such a key up to the
 * next token that a link still has. No token lies between the two, so every search finds the same pages as before.
 */
export function preparePageKeyErasure(database: Database): (deletedTokens: string[]) => void {
  database.exec(
    'CREATE VIRTUAL TABLE IF NOT EXISTS temp.tokens USING fts5vocab (main, link_words, instance)',
  );
  const keysBefore = database.prepare<[string], PageKey>(
    `WITH RECURSIVE segments (segment) AS (
       SELECT min(segid) FROM link_words_idx UNION ALL
       SELECT (SELECT min(segid) FROM link_words_idx WHERE segid > segment) FROM segments WHERE segment IS NOT NULL
     ), found AS MATERIALIZED (
       SELECT segment AS segid, CAST('0' || value AS BLOB) AS token,
         (SELECT max(term) FROM link_words_idx WHERE segid = segment AND term <= CAST('0' || value AS BLOB)) AS term
       FROM segments, json_each(?)
     ) SELECT term, json_group_array(DISTINCT segid) AS segids FROM found
     WHERE length(term) > 1 AND term = substr(token, 1, length(term)) GROUP BY term`,
  );
  const nextToken = database
    .prepare<[Buffer], string>('SELECT term FROM temp.tokens WHERE term >= CAST(? AS TEXT) LIMIT 1')
    .pluck();
  const nextKey = database
    .prepare<[number, Buffer], Buffer | null>(
      'SELECT min(term) FROM link_words_idx WHERE segid = ? AND term > ?',
    )
    .pluck();

  /** The driver lets only its unsafe mode write to the tables behind FTS5. */
  function write(sql: string, ...values: unknown[]): void {
    try {
      database.unsafeMode(true).prepare(`${sql} WHERE segid = ? AND term = ?`).run(values);
    } finally {
      database.unsafeMode(false);
    }
  }

  return (deletedTokens) => {
    if (deletedTokens.length === 0) return;
    // Opening the vocabulary makes FTS5 carry out the deletions that it has buffered.
    nextToken.get(Buffer.alloc(0));
    for (const { term, segids } of keysBefore.all(JSON.stringify([...new Set(deletedTokens)]))) {
      const token = nextToken.get(term.subarray(1));
      const moved = token === undefined ? undefined : keyOf(token);
      if (moved?.subarray(0, term.length).equals(term)) continue;
      for (const segid of JSON.parse(segids) as number[]) {
        const next = nextKey.get(segid, term);
        if (moved && (!next || moved.compare(next) < 0))
          write('UPDATE link_words_idx SET term = ?', moved, segid, term);
        // The key leads to no token: an unfinished merge has taken its page.
        else write('DELETE FROM link_words_idx', segid, term);
      }
    }
  };
}
