export interface Range {
  /** Days on the browser's calendar, as YYYY-MM-DD, both included. */
  first: string;
  last: string;
}

/** By their names in the page's address. */
export const PRESETS = {
  today: { label: 'Today', days: 1 },
  '7d': { label: '7 days', days: 7 },
  '30d': { label: '30 days', days: 30 },
  '90d': { label: '90 days', days: 90 },
  year: { label: 'Year', days: 365 },
};
export type Preset = keyof typeof PRESETS;

export type Interval = 'hour' | 'day' | 'week' | 'month';

export interface RangeQuery {
  from: string;
  to: string;
  interval: Interval;
}

const DAY_MS = 86_400_000;
const FIRST_DAY = '1980-01-01';
const LONGEST_DAYS = 4000;

// Reckoned in UTC, where every day is as long as the next.
function addDays(day: string, days: number): string {
  return new Date(Date.parse(day) + days * DAY_MS).toISOString().slice(0, 10);
}

function dayOf(time: Date): string {
  return new Date(Date.UTC(time.getFullYear(), time.getMonth(), time.getDate())).toISOString().slice(0, 10);
}

function daysIn({ first, last }: Range): number {
  return (Date.parse(last) - Date.parse(first)) / DAY_MS + 1;
}

export function rangeOf(choice: Preset | Range, now: Date): Range {
  if (typeof choice !== 'string') return choice;
  const last = dayOf(now);
  return { first: addDays(last, 1 - PRESETS[choice].days), last };
}

/** The shortest interval whose bars can still be told apart on a phone. */
function intervalFor(days: number): Interval {
  if (days <= 3) return 'hour';
  if (days <= 120) return 'day';
  return days <= 730 ? 'week' : 'month';
}

export function rangeQuery(range: Range): RangeQuery {
  return { from: range.first, to: addDays(range.last, 1), interval: intervalFor(daysIn(range)) };
}

/**
 * The period of the same length just before. If the range is not over yet, that period is cut off at the same point,
 * or every morning would look like a fall. Undefined if there is nothing to compare.
 */
export function previousQuery(range: Range, now: Date): RangeQuery | undefined {
  const days = daysIn(range);
  const from = addDays(range.first, -days);
  if (from < FIRST_DAY || range.first > dayOf(now)) return undefined;
  const samePoint = new Date(now);
  samePoint.setDate(now.getDate() - days);
  return { from, to: range.last < dayOf(now) ? range.first : samePoint.toISOString(), interval: 'month' };
}

function isRealDay(day: string): boolean {
  // A date passes through the years 2, 20 and 203 on its way to 2031.
  return /^(19[89]|2\d\d)\d-\d\d-\d\d$/.test(day) && !isNaN(Date.parse(day)) && addDays(day, 0) === day;
}

/** Why no figures can be shown for a range as it is typed so far. */
export function rangeProblem(range: Range): string | undefined {
  if (!isRealDay(range.first) || !isRealDay(range.last)) return 'Enter both dates, from 1980 on.';
  if (range.last < range.first) return 'The last day is before the first.';
  if (daysIn(range) > LONGEST_DAYS) return 'This range is too long. Choose about ten years or less.';
  return undefined;
}
