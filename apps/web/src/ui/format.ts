const DAY_SECONDS = 86_400;

export const browserTimeZone = Intl.DateTimeFormat().resolvedOptions().timeZone;

const numbers = new Intl.NumberFormat();
const dates = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium' });
const times = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'short' });

export const formatNumber = (value: number): string => numbers.format(value);
export const formatDate = (time: string | Date): string => dates.format(new Date(time));
export const formatTime = (time: string | Date): string => times.format(new Date(time));

export function countOf(count: number, noun: string): string {
  return `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;
}

export function formatDuration(seconds: number): string {
  const units = { year: 365 * DAY_SECONDS, day: DAY_SECONDS, hour: 3_600, minute: 60 };
  // Five years are five years with or without their leap days.
  const fits = (size: number): boolean => seconds >= size && seconds % size <= seconds / 500;
  const [unit, size] = Object.entries(units).find(([, size]) => fits(size)) ?? ['second', 1];
  return countOf(Math.floor(seconds / size), unit);
}

export function withoutScheme(url: string): string {
  return url.replace(/^https?:\/\//, '');
}
