import type { LinkStatistics } from '@shorthop/contracts';
import { UNNAMED } from '../log/click-row';
import { MAX_NAMES, type Summary } from '../log/click-store';
import type { Periods } from './periods';

type Breakdown = LinkStatistics['countries'];

const OTHER = 'other';

const sumOf = (items: { clicks: number }[]): number => items.reduce((sum, { clicks }) => sum + clicks, 0);

/** Most clicks first, and last `other`, which takes whatever the largest names leave of `total`. */
function breakdownOf(entries: Breakdown, total: number): Breakdown {
  const named = entries
    .filter(({ name }) => name !== OTHER)
    .sort((a, b) => b.clicks - a.clicks || (a.name < b.name ? -1 : 1))
    .slice(0, MAX_NAMES);
  const rest = total - sumOf(named);
  return rest > 0 ? [...named, { name: OTHER, clicks: rest }] : named;
}

function seriesOf(quarters: Summary['quarters'], { starts }: Periods): LinkStatistics['series'] {
  const series = starts.map((start) => ({
    start: (start.offset === 0 ? start.toUTC() : start).toISO({ suppressMilliseconds: true }) as string,
    clicks: 0,
    visitors: 0,
  }));
  let index = 0;
  for (const { startsAt, clicks, visitors } of quarters.toSorted((a, b) => a.startsAt - b.startsAt)) {
    while (startsAt >= (starts[index + 1]?.toMillis() ?? Infinity)) index++;
    const item = series[index] as LinkStatistics['series'][number];
    item.clicks += clicks;
    item.visitors += visitors;
  }
  return series;
}

export function reportOf(
  { bots, clicksWithoutDetail, quarters, lists }: Summary,
  periods: Periods,
): LinkStatistics {
  const clicks = sumOf(quarters);
  return {
    clicks,
    visitors: quarters.reduce((sum, { visitors }) => sum + visitors, 0),
    bots,
    clicks_without_detail: clicksWithoutDetail,
    series: seriesOf(quarters, periods),
    countries: breakdownOf(lists.country, clicks),
    cities: lists.city.some(({ name }) => name !== UNNAMED.city) ? breakdownOf(lists.city, clicks) : [],
    referrers: breakdownOf(lists.referrer, clicks),
    devices: breakdownOf(lists.device, clicks),
    browsers: breakdownOf(lists.browser, clicks),
    systems: breakdownOf(lists.system, clicks),
    sources: breakdownOf(lists.source, clicks),
    destinations: breakdownOf(lists.destination, clicks),
  };
}
