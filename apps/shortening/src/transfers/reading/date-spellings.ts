import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS } from '@shorthop/platform';
import { Info } from 'luxon';

/** A time as written, held as if its clock were UTC's. `offsetMs` is undefined if it names no zone. */
interface WallTime {
  wallMs: number;
  offsetMs: number | undefined;
}

/** What a cell says if days come first, and if months do. Null where that gives no real date. */
export interface Readings {
  dmy: WallTime | null;
  mdy: WallTime | null;
}

const SPREADSHEET_EPOCH_MS = Date.UTC(1899, 11, 30);
const MONTHS = Info.months('long', { locale: 'en' }).map((name) => name.toLowerCase());

const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? /;
const TIME = /(?:t|,? (?:at )?)(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:([ap])\.?m\.?)? ?(.*)$/;
const OFFSET = /^(?:z|utc|gmt)? ?(?:([+-])(\d\d?):?([0-5]\d)?)?(?: utc| \(.*\))?$/;
const YEAR_FIRST = /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)$|^(\d{4})(\d\d)(\d\d)$/;
const YEAR_LAST = /^(\d\d?)[-/.] ?(\d\d?)[-/.] ?(\d{4}|\d\d)$/;
const DAY_THEN_NAME = /^(?<day>\d\d?)(?:st|nd|rd|th|\.)?[ -](?<name>[a-z]{3,})\.?,?[ -](?<year>\d{4}|\d\d)$/;
const NAME_THEN_DAY = /^(?<name>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/;

const eitherWay = <T>(value: T): { dmy: T; mdy: T } => ({ dmy: value, mdy: value });

function startOfDay(year = '', month: string | number = '', day = ''): number | null {
  const fullYear = Number(year) + (year.length === 2 ? 2000 : 0);
  const date = new Date(Date.UTC(fullYear, Number(month) - 1, Number(day)));
  return fullYear >= 1970 && date.getUTCMonth() === Number(month) - 1 ? date.getTime() : null;
}

function readDay(text: string): Record<keyof Readings, number | null> {
  const yearFirst = YEAR_FIRST.exec(text);
  if (yearFirst) return eitherWay(startOfDay(...yearFirst.slice(1).filter(Boolean)));
  const [, first, second, year] = YEAR_LAST.exec(text) ?? [];
  if (year) return { dmy: startOfDay(year, second, first), mdy: startOfDay(year, first, second) };
  const named = (DAY_THEN_NAME.exec(text) ?? NAME_THEN_DAY.exec(text))?.groups;
  if (!named) return eitherWay(null);
  const month = MONTHS.findIndex((name) => name.startsWith(named.name ?? '')) + 1;
  return eitherWay(startOfDay(named.year, month, named.day));
}

function readTimeOfDay([
  ,
  hour,
  minute,
  second = '0',
  fraction = '0',
  half,
  zone,
]: string[]): WallTime | null {
  const [hours, minutes, seconds] = [Number(hour), Number(minute), Number(second)];
  const offset = OFFSET.exec(zone ?? '');
  if (!offset || hours > (half ? 12 : 23) || minutes > 59 || seconds > 59) return null;
  const [, sign, offsetHours = '0', offsetMinutes = '0'] = offset;
  if (Number(offsetHours) > 14) return null;
  const offsetMs =
    (sign === '-' ? -1 : 1) * (Number(offsetHours) * HOUR_MS + Number(offsetMinutes) * MINUTE_MS);
  const hoursOf24 = half ? (hours % 12) + (half === 'p' ? 12 : 0) : hours;
  const milliseconds = Number(fraction.padEnd(3, '0').slice(0, 3));
  return {
    wallMs: hoursOf24 * HOUR_MS + minutes * MINUTE_MS + seconds * SECOND_MS + milliseconds,
    offsetMs: zone ? offsetMs : undefined,
  };
}

/** A spreadsheet's count of days, or Unix time in seconds or milliseconds. */
function readNumber(text: string): WallTime | undefined {
  if (/^\d{10}$/.test(text)) return { wallMs: Number(text) * SECOND_MS, offsetMs: 0 };
  if (/^\d{13}$/.test(text)) return { wallMs: Number(text), offsetMs: 0 };
  if (!/^[3-9]\d{4}(?:[.,]\d+)?$/.test(text)) return undefined;
  const seconds = Math.round((Number(text.replace(',', '.')) * DAY_MS) / SECOND_MS);
  return { wallMs: SPREADSHEET_EPOCH_MS + seconds * SECOND_MS, offsetMs: undefined };
}

/** Every way to read a date, with or without a time. */
export function readingsOf(cell: string): Readings {
  const text = cell.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ').replace(WEEKDAY, '');
  const number = readNumber(text);
  if (number) return eitherWay(number);

  const clock = TIME.exec(text);
  const time = clock ? readTimeOfDay(clock) : { wallMs: 0, offsetMs: undefined };
  const day = readDay(text.slice(0, clock?.index));
  const on = (dayMs: number | null): WallTime | null =>
    time && dayMs !== null ? { wallMs: dayMs + time.wallMs, offsetMs: time.offsetMs } : null;
  return { dmy: on(day.dmy), mdy: on(day.mdy) };
}
