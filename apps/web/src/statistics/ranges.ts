export interface Range {
  /** Days on the browser's calendar, as YYYY-MM-DD, both included. */
  first: string;
  last: string;
}

export const PRESET_DAYS = { Today: 1, '7 days': 7, '30 days': 30, '90 days': 90, Year: 365 };
export type Preset = keyof typeof PRESET_DAYS;

const LONGEST_HOURLY_DAYS = 3;

// Reckoned in UTC, where every day is as long as the next.
function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * 86_400_000).toISOString().slice(0, 10);
}

export function presetRange(preset: Preset, now: Date): Range {
  const last = new Date(Date.UTC(now.getFullYear(), now.getMonth(), now.getDate()))
    .toISOString()
    .slice(0, 10);
  return { first: addDays(last, 1 - PRESET_DAYS[preset]), last };
}

export function rangeQuery({ first, last }: Range): { from: string; to: string; interval: 'hour' | 'day' } {
  const to = addDays(last, 1);
  return { from: first, to, interval: to <= addDays(first, LONGEST_HOURLY_DAYS) ? 'hour' : 'day' };
}
