import type { LinkMove } from '@shorthop/contracts';
import type { Database } from '@shorthop/platform/sqlite';
import type { ClickRecord } from '../records';

export type LinkChanges = ReturnType<typeof openLinkChanges>;

/** What decides about clicks that arrive late: erased links, moved links, and the batches that format 1 counted. */
export function openLinkChanges(sqlite: Database) {
  const insertErased = sqlite.prepare('INSERT OR IGNORE INTO erased_links VALUES (?, ?)');
  const removeMove = sqlite.prepare('DELETE FROM moved_links WHERE link = ?');
  const selectErased = sqlite.prepare('SELECT 1 FROM erased_links WHERE link = ?');
  const upsertMove = sqlite.prepare(`INSERT INTO moved_links VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
    SET workspace = excluded.workspace, version = excluded.version, written_at = excluded.written_at
    WHERE excluded.version > version`);
  // One call for a whole batch. An erased link has a null workspace.
  const selectChanged = sqlite
    .prepare<[{ links: string }], [string, string | null]>(
      `SELECT link, workspace FROM json_each(:links) CROSS JOIN moved_links ON link = value
       UNION ALL SELECT link, NULL FROM json_each(:links) CROSS JOIN erased_links ON link = value`,
    )
    .raw();
  const upsertProducer = sqlite.prepare(`INSERT INTO producers VALUES (?, ?)
    ON CONFLICT DO UPDATE SET sequence = max(sequence, excluded.sequence)`);
  const selectProducer = sqlite
    .prepare<[string], number>('SELECT sequence FROM producers WHERE producer = ?')
    .pluck();
  const selectLastWrite = sqlite.prepare<[], number>('SELECT written_at FROM last_write').pluck();
  const updateLastWrite = sqlite.prepare('UPDATE last_write SET written_at = ?');
  const selectAny = sqlite.prepare(
    'SELECT 1 FROM erased_links UNION ALL SELECT 1 FROM moved_links UNION ALL SELECT 1 FROM producers LIMIT 1',
  );

  /** Pages by key, because an open iterator would block this connection's writes. */
  function* pagesOf(table: string, columns: string, since: number): Iterable<ClickRecord[]> {
    const select = sqlite.prepare<[string, number], ClickRecord & { linkId: string }>(
      `SELECT link AS linkId, ${columns} FROM ${table} WHERE link > ? AND written_at > ? ORDER BY link LIMIT 2000`,
    );
    for (
      let page = select.all('', since);
      page.length > 0;
      page = select.all(String(page.at(-1)?.linkId), since)
    )
      yield page;
  }

  return {
    /** Of these links, the workspace of each that was moved, and null for each that was erased. */
    of: (linkIds: Iterable<string>): Map<string, string | null> =>
      new Map(selectChanged.all({ links: JSON.stringify([...new Set(linkIds)]) })),
    lastTalliedBatch: (producer: string): number => selectProducer.get(producer) ?? 0,
    lastWrite: (): number => selectLastWrite.get() ?? 0,
    isEmpty: (): boolean => selectAny.get() === undefined,

    noteWrite: (written: number): void => void updateLastWrite.run(written),
    noteErased: sqlite.transaction((linkIds: string[], written: number): void => {
      for (const linkId of linkIds) {
        insertErased.run(linkId, written);
        removeMove.run(linkId);
      }
      updateLastWrite.run(written);
    }),
    noteMoves: sqlite.transaction((moves: LinkMove[], written: number): void => {
      for (const { linkId, workspaceId, version } of moves) {
        if (!selectErased.get(linkId)) upsertMove.run(linkId, workspaceId, version, written);
      }
      updateLastWrite.run(written);
    }),
    noteProducers: sqlite.transaction((producers: { producer: string; sequence: number }[]): void => {
      for (const { producer, sequence } of producers) upsertProducer.run(producer, sequence);
    }),

    *records(since: number): Iterable<ClickRecord[]> {
      yield* pagesOf('erased_links', `'erased' AS kind`, since);
      yield* pagesOf('moved_links', `'moved' AS kind, workspace AS workspaceId, version`, since);
      const producers = sqlite.prepare<[], ClickRecord>(`SELECT 'producer' AS kind, * FROM producers`).all();
      if (producers.length > 0) yield producers;
    },
  };
}
