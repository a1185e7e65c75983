const DAY = 86_400;
const YEAR = 365.25 * DAY;
const UNITS: [name: string, seconds: number][] = [
  ['day', DAY],
  ['hour', 3600],
  ['minute', 60],
];

function inUnits(count: number, unit: string): string {
  return new Intl.NumberFormat('en', { style: 'unit', unit, unitDisplay: 'long' }).format(count);
}

/**
 * A length of time as people say it, such as "5 years" or "12 minutes". Units below a year are rounded up, so that
 * whoever waits that long has waited enough.
 */
export function spanInWords(seconds: number): string {
  const years = Math.round(seconds / YEAR);
  if (years > 0 && Math.abs(seconds - years * YEAR) <= years * DAY) return inUnits(years, 'year');
  const [unit, size] = UNITS.find(([, each]) => seconds >= 2 * each || seconds === each) ?? ['second', 1];
  return inUnits(Math.ceil(seconds / size), unit);
}

export function tryAgainIn(seconds: number): string {
  return `Try again in ${spanInWords(seconds)}.`;
}
