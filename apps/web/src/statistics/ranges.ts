export interface Range {
  /** Days on the browser's calendar, as YYYY-MM-DD, both included. */
  first: string;
  last: string;
}

export const PRESET_DAYS = { Today: 1, '7 days': 7, '30 days': 30, '90 days': 90, Year: 365 };
export type Preset = keyof typeof PRESET_DAYS;

const LONGEST_HOURLY_DAYS = 3;
/** The most intervals that the API gives. */
const LONGEST_DAYS = 4000;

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

/** Why no figures can be shown for a range as it is typed so far. */
export function rangeProblem({ first, last }: Range): string | undefined {
  // A date passes through the years 2, 20 and 203 on its way to 2031.
  if (![first, last].every((day) => /^(19[89]|2\d\d)\d-/.test(day))) return 'Enter both dates, from 1980 on.';
  if (last < first) return 'The last day is before the first.';
  if (last >= addDays(first, LONGEST_DAYS)) return 'This range is too long. Choose about ten years or less.';
  return undefined;
}
