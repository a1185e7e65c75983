import { QUARTER_HOUR_MS, type CountRecord } from '@shorthop/contracts';
import { QUARTER, type TallyKey } from './roll-ups';
import { DIMENSIONS, type Dimension, type Tally } from './tally';

export const DATASET_NAME = 'clicks';
const RECORDS_PER_PAGE = 1000;

type Breakdown = Exclude<Dimension, 'quarters'>;
const BREAKDOWNS = DIMENSIONS.slice(1) as Breakdown[];

export function toCountRecord(key: TallyKey, { clicks, bots, lists }: Tally): CountRecord {
  const breakdowns = Object.fromEntries(
    BREAKDOWNS.map((name, index) => [name, [...(lists[index + 1] ?? [])]]),
  );
  return {
    kind: 'count',
    linkId: key.subject,
    ownerId: key.owner,
    startsAt: key.start * QUARTER_HOUR_MS,
    clicks,
    bots,
    ...(breakdowns as Pick<CountRecord, Breakdown>),
  };
}

export function fromCountRecord(record: CountRecord): { key: TallyKey; tally: Tally } {
  const { linkId: subject, ownerId: owner, clicks, bots } = record;
  const start = Math.floor(record.startsAt / QUARTER_HOUR_MS);
  const quarters: [string, number][] = clicks > 0 ? [[String(start), clicks]] : [];
  return {
    key: { subject, owner, span: QUARTER, start },
    tally: {
      clicks,
      bots,
      lists: [quarters, ...BREAKDOWNS.map((name) => record[name])].map((list) => new Map(list)),
    },
  };
}

export async function* inPages<Item>(items: Iterable<Item> | AsyncIterable<Item>): AsyncIterable<Item[]> {
  let page: Item[] = [];
  for await (const item of items) {
    if (page.push(item) < RECORDS_PER_PAGE) continue;
    yield page;
    page = [];
  }
  if (page.length > 0) yield page;
}
