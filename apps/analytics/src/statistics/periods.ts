import { fieldProblem, QUARTER_HOUR_MS, type StatisticsRange } from '@shorthop/contracts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shorthop/platform';
import { DateTime, IANAZone } from 'luxon';

const MAX_INTERVALS = 4000;
const DEFAULT_DAYS = 30;
/** Before this, some zones were no whole number of quarter hours from UTC. */
const FIRST_YEAR = 1980;
const LAST_YEAR = 9998;

/** A range, widened to quarter hours. */
interface Bounds {
  from: number;
  to: number;
}

/** A range and the starts of the intervals that it touches. */
export interface Periods extends Bounds {
  starts: DateTime[];
}

function zoneNamed(name: string): IANAZone {
  try {
    // Luxon keeps every spelling that it is given for ever, so it is given only the canonical one.
    return IANAZone.create(new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone);
  } catch {
    throw fieldProblem(
      'invalid_request',
      'tz',
      'must be an IANA time zone name, such as Europe/Berlin or UTC',
    );
  }
}

function nextDay(time: DateTime): DateTime {
  return time.startOf('day').plus({ days: 1 }).startOf('day');
}

/** Where clocks go back over midnight a day starts twice, and `startOf` may give the second. */
function startOfDay(time: DateTime): DateTime {
  const start = time.startOf('day');
  const justBefore = start.minus(1);
  return justBefore.day === start.day ? justBefore.startOf('day') : start;
}

/** Each step of calendar arithmetic asks for the zone's offset, which is slow, and most days need none. */
function dayAfter(start: DateTime): DateTime {
  const later = DateTime.fromMillis(start.toMillis() + DAY_MS, { zone: start.zone });
  return later.offset === start.offset && later.hour === 0 && later.minute === 0 ? later : nextDay(start);
}

function startOfHour(time: DateTime): DateTime {
  return time.minus(time.minute * MINUTE_MS);
}

/** By elapsed time, so that an hour that comes twice is two intervals, and Lord Howe's half hour is one. */
function nextHour(time: DateTime): DateTime {
  return DateTime.fromMillis(time.toMillis() + HOUR_MS - time.minute * MINUTE_MS, { zone: time.zone });
}

function parseBound(field: 'from' | 'to', text: string, zone: IANAZone): DateTime {
  const time = DateTime.fromISO(text, { zone });
  if (!(time.year >= FIRST_YEAR && time.year <= LAST_YEAR)) {
    throw fieldProblem('invalid_request', field, `must be between the years ${FIRST_YEAR} and ${LAST_YEAR}`);
  }
  return text.includes('T') ? time : startOfDay(time);
}

interface Interval {
  startOf(time: DateTime): DateTime;
  next(start: DateTime): DateTime;
  aboutMs: number;
}

/** Goes by noon, which no change of the clocks skips or repeats. */
function calendarInterval(unit: 'week' | 'month', aboutMs: number): Interval {
  const startOf = (time: DateTime): DateTime => startOfDay(time.startOf(unit).set({ hour: 12 }));
  return { startOf, next: (start) => startOf(start.set({ hour: 12 }).plus({ [unit]: 1 })), aboutMs };
}

const INTERVALS: Record<StatisticsRange['interval'], Interval> = {
  hour: { startOf: startOfHour, next: nextHour, aboutMs: HOUR_MS },
  day: { startOf: startOfDay, next: dayAfter, aboutMs: DAY_MS },
  week: calendarInterval('week', 7 * DAY_MS),
  month: calendarInterval('month', 30.44 * DAY_MS),
};

function parseRange(range: StatisticsRange, now: number): { from: DateTime; to: DateTime } {
  const zone = zoneNamed(range.tz);
  const givenFrom = range.from === undefined ? null : parseBound('from', range.from, zone);
  const to =
    range.to === undefined ? nextDay(DateTime.fromMillis(now, { zone })) : parseBound('to', range.to, zone);
  const from = givenFrom ?? startOfDay(to.minus(1).minus({ days: DEFAULT_DAYS - 1 }));
  if (from >= to) {
    const end = range.to === undefined ? 'which is the end of today unless given' : 'which is not included';
    throw fieldProblem('invalid_request', 'from', `must be before \`to\`, ${end}`);
  }
  return { from, to };
}

function widen({ from, to }: { from: DateTime; to: DateTime }): Bounds {
  return {
    from: Math.floor(from.toMillis() / QUARTER_HOUR_MS) * QUARTER_HOUR_MS,
    to: Math.ceil(to.toMillis() / QUARTER_HOUR_MS) * QUARTER_HOUR_MS,
  };
}

export function boundsOf(range: StatisticsRange, now: number): Bounds {
  return widen(parseRange(range, now));
}

export function periodsOf(range: StatisticsRange, now: number): Periods {
  const { from, to } = parseRange(range, now);
  const interval = INTERVALS[range.interval];
  if (Math.round((to.toMillis() - from.toMillis()) / interval.aboutMs) > MAX_INTERVALS) {
    const longer = {
      hour: ', or ask for days',
      day: ', or ask for weeks',
      week: ', or ask for months',
      month: '',
    };
    const cause = `the range is longer than ${MAX_INTERVALS} ${range.interval}s; shorten it${longer[range.interval]}`;
    throw fieldProblem('invalid_request', 'interval', `too many intervals: ${cause}`);
  }

  const bounds = widen({ from, to });
  const starts: DateTime[] = [];
  const first = interval.startOf(DateTime.fromMillis(bounds.from, { zone: from.zone }));
  for (let start = first; start < to; start = interval.next(start)) starts.push(start);
  return { ...bounds, starts };
}
