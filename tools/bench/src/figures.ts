export interface Figure {
  name: string;
  value: string;
  goal?: { text: string; isMet: boolean };
}

function format(value: number, unit: string): string {
  const digits = Math.abs(value) >= 100 ? 0 : Math.abs(value) >= 10 ? 1 : 2;
  return `${value.toLocaleString('en-US', { maximumFractionDigits: digits })} ${unit}`.trim();
}

export function figure(name: string, value: number, unit = ''): Figure {
  return { name, value: format(value, unit) };
}

export function under(limit: number, name: string, value: number, unit = ''): Figure {
  return {
    ...figure(name, value, unit),
    goal: { text: `under ${format(limit, unit)}`, isMet: value < limit },
  };
}

export function atLeast(limit: number, name: string, value: number): Figure {
  return { ...figure(name, value), goal: { text: `at least ${format(limit, '')}`, isMet: value >= limit } };
}

export function exactly(expected: number, name: string, value: number): Figure {
  return { ...figure(name, value), goal: { text: format(expected, ''), isMet: value === expected } };
}

export function lineOf({ name, value, goal }: Figure): string {
  const verdict = goal ? `${goal.isMet ? 'met   ' : 'MISSED'} ${goal.text}` : '';
  return `  ${name.padEnd(48)} ${value.padStart(14)}   ${verdict}`.trimEnd();
}

export function percentile(values: ArrayLike<number>, share: number): number {
  const sorted = Float64Array.from(values).sort();
  return sorted[Math.min(Math.floor(sorted.length * share), sorted.length - 1)] ?? NaN;
}

export function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  const middle = (sorted.length - 1) / 2;
  return ((sorted[Math.floor(middle)] ?? NaN) + (sorted[Math.ceil(middle)] ?? NaN)) / 2;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export async function timeMs(work: () => PromiseLike<unknown>): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function inRounds<T>(rounds: number, measure: () => Promise<T>): Promise<T[]> {
  const results: T[] = [];
  for (let round = 0; round < rounds; round += 1) results.push(await measure());
  return results;
}
