import type { AccountStatistics, LinkStatistics } from '@shorthop/contracts';
import { writeCsv } from '../csv/write-csv';

type Row = [section: string, name: string, clicks: number];

/** One table of section, name and clicks, which a spreadsheet can filter or pivot. */
export function statisticsAsCsv(statistics: LinkStatistics | AccountStatistics): string {
  const section = (title: string, entries: { name: string; clicks: number }[]): Row[] =>
    entries.map(({ name, clicks }) => [title, name, clicks]);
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
  ];
  return writeCsv([['section', 'name', 'clicks'], ...rows]);
}
