import type { Link } from './link';
import type { LinkEvent } from './link-events';
import type { LinkId } from './link-id';
import { packLink, unpackLink, type PackedLink } from './link-record';
import type { LinkStore } from './link-store';

/** Most links have one event, so a backup keeps the newest in the link's own record. */
export interface LinkWithEvent {
  link: Link;
  lastEvent?: LinkEvent;
}

type LinkRecord = PackedLink & { lastEvent?: LinkEvent };

interface HistoryRecord {
  historyOf: LinkId;
  changes: LinkEvent[];
}

export const DUMP_PAGE_SIZE = 1000;
const EVENTS_PER_RECORD = 100;

/** A backup's records for these links: the links, then each one's earlier events. */
export async function* recordsOf(
  page: LinkWithEvent[],
  history: LinkStore['history'],
): AsyncIterable<unknown[]> {
  yield page.map(({ link, lastEvent }): LinkRecord => ({ ...packLink(link), lastEvent }));
  for (const { link, lastEvent } of page.filter(({ link }) => link.version > 1 && link.purgedAt === null)) {
    let before: number | undefined = lastEvent?.version ?? link.version + 1;
    while (before !== undefined) {
      const { events, hasMore }: Awaited<ReturnType<typeof history>> = await history(
        link.id,
        before,
        EVENTS_PER_RECORD,
      );
      if (events.length > 0) yield [{ historyOf: link.id, changes: events } satisfies HistoryRecord];
      before = hasMore ? events.at(-1)?.version : undefined;
    }
  }
}

/** Of a link that was dumped twice, because it changed meanwhile, only the later state is returned. */
export function splitRecords(records: unknown[]): {
  links: LinkWithEvent[];
  events: { linkId: LinkId; event: LinkEvent }[];
} {
  const links = new Map<LinkId, LinkWithEvent>();
  const histories: HistoryRecord[] = [];
  for (const record of records as (LinkRecord | HistoryRecord)[]) {
    if ('historyOf' in record) {
      histories.push(record);
    } else {
      const { lastEvent, ...packed } = record;
      links.set(record.id, { link: unpackLink(packed), lastEvent });
    }
  }
  return {
    links: [...links.values()],
    events: histories
      .filter(({ historyOf }) => !links.get(historyOf)?.link.purgedAt)
      .flatMap(({ historyOf, changes }) => changes.map((event) => ({ linkId: historyOf, event }))),
  };
}
