import { QUARTER_HOUR_MS, type Statistics } from '@shorthop/contracts';
import { listOf, MAX_NAMES, OTHER, type Counts, type Tally } from '../counts/tally';
import type { Periods } from './periods';

type Breakdown = Statistics['countries'];

/** Most clicks first, and last `other`, which also takes the tail of a long list. */
export function breakdownOf(counts: Counts): Breakdown {
  const named = [...counts]
    .filter(([name]) => name !== OTHER)
    .map(([name, clicks]) => ({ name, clicks }))
    .sort((a, b) => b.clicks - a.clicks || (a.name < b.name ? -1 : 1));
  const rest = named.splice(MAX_NAMES).reduce((sum, { clicks }) => sum + clicks, counts.get(OTHER) ?? 0);
  return rest > 0 ? [...named, { name: OTHER, clicks: rest }] : named;
}

function seriesOf(byQuarter: Counts, { starts, quarters }: Periods): Statistics['series'] {
  let quarter = quarters.from;
  return starts.map((start, index) => {
    const endMs = starts[index + 1]?.toMillis() ?? quarters.to * QUARTER_HOUR_MS;
    let clicks = 0;
    for (; quarter * QUARTER_HOUR_MS < endMs; quarter++) clicks += byQuarter.get(String(quarter)) ?? 0;
    const offset = start.offset === 0 ? start.toUTC() : start;
    return { start: offset.toISO({ suppressMilliseconds: true }) as string, clicks, visitors: 0 };
  });
}

export function reportOf(tally: Tally, periods: Periods): Statistics {
  return {
    clicks: tally.clicks,
    bots: tally.bots,
    visitors: 0,
    clicks_without_detail: 0,
    cities: [],
    sources: [],
    series: seriesOf(listOf(tally, 'quarters'), periods),
    countries: breakdownOf(listOf(tally, 'countries')),
    referrers: breakdownOf(listOf(tally, 'referrers')),
    devices: breakdownOf(listOf(tally, 'devices')),
    browsers: breakdownOf(listOf(tally, 'browsers')),
    systems: breakdownOf(listOf(tally, 'systems')),
  };
}
