import type { Database } from '@shorthop/platform/sqlite';
import { foldText } from '../../link-queries';
import type { LinkQuery } from '../../link-store';
import { decodeEntries, markTag, NEVER, STATE, type Entry } from './entries';
import { sieveConditions } from './sieve';

const STATES_OF: Record<LinkQuery['status'], number> = {
  any: STATE.open | STATE.blocked | STATE.deleted,
  kept: STATE.open | STATE.blocked,
  active: STATE.open,
  expired: STATE.open,
  blocked: STATE.blocked,
  deleted: STATE.deleted,
};

/** Positions below `before` whose entries fit the query, newest first. A sheet that cannot hold one is not read. */
export function* browse(database: Database, query: LinkQuery, before: number): Iterable<number> {
  const { ownerId, status, now, text, tag } = query;
  const needles = [foldText(text ?? ''), tag === undefined ? '' : markTag(tag)].filter(Boolean);
  const states = STATES_OF[status];
  const endsAfter = status === 'active' ? now : -Infinity;
  const endsBy = status === 'expired' ? now : NEVER;
  const conditions = [
    'owner_id = ? AND sheets.start < ? AND states & ? AND latest_end > ? AND soonest_end <= ?',
    ...needles.flatMap(sieveConditions),
    ...needles.map(() => 'texts GLOB ?'),
  ];
  const sheets = database
    .prepare<unknown[], { facts: Buffer; texts: string }>(
      `SELECT facts, texts FROM sheets CROSS JOIN sheet_entries USING (start)
       WHERE ${conditions.join(' AND ')} ORDER BY sheets.start DESC`,
    )
    .iterate(ownerId, before, states, endsAfter, endsBy, ...needles.map(globFor));
  const fits = (entry: Entry): boolean =>
    entry.position < before &&
    (entry.state & states) !== 0 &&
    entry.endsAt > endsAfter &&
    entry.endsAt <= endsBy &&
    needles.every((needle) => entry.text.includes(needle));

  for (const sheet of sheets) {
    for (const entry of decodeEntries(sheet).filter(fits).reverse()) yield entry.position;
  }
}

const globFor = (needle: string): string => `*${needle.replace(/[*?[]/g, '[$&]')}*`;
