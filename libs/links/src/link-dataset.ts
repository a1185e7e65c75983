import type { Change } from '@shorthop/contracts';
import type { Link } from './link';
import type { LinkId } from './link-id';
import { packLink, unpackLink, type PackedLink } from './link-record';
import type { LinkStore } from './link-store';

interface HistoryRecord {
  historyOf: LinkId;
  changes: Change[];
}

export const DUMP_PAGE_SIZE = 1000;
const CHANGES_PER_RECORD = 100;

/** A backup's records for these links: the links, then each history up to the version that was read. */
export async function* recordsOf(links: Link[], history: LinkStore['history']): AsyncIterable<unknown[]> {
  yield links.map(packLink);
  for (const { id, version } of links.filter((link) => link.version > 1 && link.purgedAt === null)) {
    let before: number | undefined = version + 1;
    while (before !== undefined) {
      const changes: Change[] = await history(id, before, CHANGES_PER_RECORD);
      if (changes.length > 0) yield [{ historyOf: id, changes } satisfies HistoryRecord];
      before = changes[CHANGES_PER_RECORD - 1]?.version;
    }
  }
}

/** Of a link that was dumped twice, because it changed meanwhile, only the later state is returned. */
export function splitRecords(records: unknown[]): { links: Link[]; histories: HistoryRecord[] } {
  const links = new Map<LinkId, Link>();
  const histories: HistoryRecord[] = [];
  for (const record of records as (PackedLink | HistoryRecord)[]) {
    if ('historyOf' in record) histories.push(record);
    else links.set(record.id, unpackLink(record));
  }
  return {
    links: [...links.values()],
    histories: histories.filter(({ historyOf }) => !links.get(historyOf)?.purgedAt),
  };
}
