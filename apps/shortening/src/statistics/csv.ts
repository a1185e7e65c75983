import type { AccountStatistics, ClickView, LinkStatistics, RankedLink } from '@shorthop/contracts';
import { writeCsv } from '../csv/write-csv';
import type { Page, PageRequest } from './statistics';

type Row = [section: string, name: string, clicks: number];

/** One table of section, name and clicks, which a spreadsheet can filter or pivot. */
export function statisticsAsCsv(statistics: LinkStatistics | AccountStatistics): string {
  const section = (title: string, entries: { name: string; clicks: number }[]): Row[] =>
    entries.map(({ name, clicks }) => [title, name, clicks]);
  const unlessZero = (name: 'visitors' | 'clicks_without_detail'): Row[] =>
    statistics[name] > 0 ? [['total', name, statistics[name]]] : [];
  const hasScans = statistics.sources.some(({ name }) => name !== 'link');
  const rows: Row[] = [
    ['total', 'clicks', statistics.clicks],
    ['total', 'bots', statistics.bots],
    ...statistics.series.map(({ start, clicks }): Row => ['series', start, clicks]),
    ...section('country', statistics.countries),
    ...section('referrer', statistics.referrers),
    ...section('device', statistics.devices),
    ...section('browser', statistics.browsers),
    ...section('system', statistics.systems),
    ...('top_links' in statistics
      ? statistics.top_links.map(({ short_url, clicks }): Row => ['link', short_url, clicks])
      : section('destination', statistics.destinations)),
    ...section('city', statistics.cities),
    ...section('source', hasScans ? statistics.sources : []),
    ...unlessZero('visitors'),
    ...unlessZero('clicks_without_detail'),
  ];
  return writeCsv([['section', 'name', 'clicks'], ...rows]);
}

const ROWS_PER_PAGE = 2000;

export const RANKED_LINK_COLUMNS: (keyof RankedLink)[] = [
  'code',
  'domain',
  'short_url',
  'long_url',
  'title',
  'clicks',
  'visitors',
];
export const CLICK_COLUMNS: (keyof ClickView)[] = [
  'id',
  'at',
  'code',
  'domain',
  'bot',
  'country',
  'city',
  'referrer',
  'device',
  'browser',
  'system',
  'source',
  'destination',
];

/** Every page from `cursor` on, as one table. The header comes with the first page, so that a refusal gets its status. */
export async function* pagesAsCsv<Item extends Record<string, string | number | boolean | null>>(
  columns: (keyof Item & string)[],
  cursor: string | undefined,
  readPage: (request: PageRequest) => Promise<Page<Item>>,
): AsyncGenerator<string> {
  let header = writeCsv([columns]);
  for (let next = cursor; ; header = '') {
    const { items, nextCursor } = await readPage({ cursor: next, limit: ROWS_PER_PAGE });
    yield header + writeCsv(items.map((item) => columns.map((column) => String(item[column] ?? ''))));
    if (nextCursor === null) return;
    next = nextCursor;
  }
}
