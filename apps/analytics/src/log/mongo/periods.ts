import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shorthop/platform';

/** The lengths of time that a summary can cover, in UTC. */
export const [MINUTE, HOUR, DAY, MONTH] = [0, 1, 2, 3];
export const SPANS = [MINUTE, HOUR, DAY, MONTH];
const LENGTHS_MS = [MINUTE_MS, HOUR_MS, DAY_MS];

export const END_OF_TIME = Date.UTC(10_000, 0);

/** `to` is not included. */
export interface Range {
  from: number;
  to: number;
}

export interface Period extends Range {
  span: number;
}

export function periodAt(span: number, time: number): Period {
  const lengthMs = LENGTHS_MS[span];
  if (lengthMs) return { span, from: time - (time % lengthMs), to: time - (time % lengthMs) + lengthMs };
  const date = new Date(time);
  const [year, month] = [date.getUTCFullYear(), date.getUTCMonth()];
  return { span, from: Date.UTC(year, month), to: Date.UTC(year, month + 1) };
}

export const monthOf = (time: number): number => periodAt(MONTH, time).from;

export function overlapsMonth({ from, to }: Range, month: number): boolean {
  return month < to && from < periodAt(MONTH, month).to;
}

export function holdsWholePeriod({ from, to }: Range, span: number): boolean {
  const first = periodAt(span, from);
  return (first.from === from ? first : periodAt(span, first.to)).to <= to;
}

/** What is left of `range` without `covered`, which lie inside it and do not overlap. */
export function gapsIn(range: Range, covered: Range[]): Range[] {
  const sorted = covered.toSorted((a, b) => a.from - b.from);
  return [range.from, ...sorted.map(({ to }) => to)]
    .map((from, index) => ({ from, to: sorted[index]?.from ?? range.to }))
    .filter(({ from, to }) => from < to);
}
