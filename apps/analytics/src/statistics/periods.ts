import { fieldProblem, QUARTER_HOUR_MS, type StatisticsRange } from '@shorthop/contracts';
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shorthop/platform';
import { DateTime, IANAZone } from 'luxon';
import type { QuarterRange } from '../counts/roll-ups';

const MAX_INTERVALS = 4000;
const DEFAULT_DAYS = 30;
/** Before this, some zones were no whole number of quarter hours from UTC. */
const FIRST_YEAR = 1980;
const LAST_YEAR = 9998;

/** A range as the counts see it, and the hours or days that it touches. */
export interface Periods {
  quarters: QuarterRange;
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

export function periodsOf(range: StatisticsRange, now: number): Periods {
  const zone = zoneNamed(range.tz);
  const at = (timeMs: number): DateTime => DateTime.fromMillis(timeMs, { zone });
  const givenFrom = range.from === undefined ? null : parseBound('from', range.from, zone);
  const to = range.to === undefined ? nextDay(at(now)) : parseBound('to', range.to, zone);
  const from = givenFrom ?? startOfDay(to.minus(1).minus({ days: DEFAULT_DAYS - 1 }));
  if (from >= to) {
    const end = range.to === undefined ? 'which is the end of today unless given' : 'which is not included';
    throw fieldProblem('invalid_request', 'from', `must be before \`to\`, ${end}`);
  }

  const quarters = {
    from: Math.floor(from.toMillis() / QUARTER_HOUR_MS),
    to: Math.ceil(to.toMillis() / QUARTER_HOUR_MS),
  };
  const [startOf, next, lengthMs, remedy] =
    range.interval === 'hour'
      ? [startOfHour, nextHour, HOUR_MS, 'shorten it, or ask for days']
      : [startOfDay, dayAfter, DAY_MS, 'shorten it'];
  if (Math.round((to.toMillis() - from.toMillis()) / lengthMs) > MAX_INTERVALS) {
    const cause = `too many intervals: the range is longer than ${MAX_INTERVALS} ${range.interval}s; ${remedy}`;
    throw fieldProblem('invalid_request', 'interval', cause);
  }

  const starts: DateTime[] = [];
  for (let start = startOf(at(quarters.from * QUARTER_HOUR_MS)); start < to; start = next(start)) {
    starts.push(start);
  }
  return { quarters, starts };
}
