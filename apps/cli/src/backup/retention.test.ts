import { DAY_MS, HOUR_MS } from '@shorthop/platform';
import fc from 'fast-check';
import { backupName, startOf } from './names';
import { expiredBackups } from './retention';

const MONDAY = Date.UTC(2030, 0, 7);
const POLICY = { daily: 14, weekly: 26 };

/** Makes each backup in turn, removing what has expired after each. */
function run(steps) {
  let [now, backups] = [MONDAY, []];
  const made = steps.map(({ laterMs, incremental }) => {
    now += laterMs;
    const parent = incremental ? backups.at(-1) : undefined;
    const manifest = { name: backupName(now, !parent), parent: parent?.name ?? null };
    backups.push({
      name: manifest.name,
      state: 'complete',
      manifest,
      chain: [...(parent?.chain ?? []), manifest],
    });
    const expired = expiredBackups(backups, POLICY, now);
    backups = backups.filter(({ name }) => !expired.includes(name));
    return manifest.name;
  });
  return { made, backups, kept: backups.map(({ name }) => name) };
}

test('a year of daily backups leaves the last 14 days and the Sundays of 26 weeks', () => {
  const { made, kept } = run(Array.from({ length: 363 }, () => ({ laterMs: DAY_MS })));
  const sundays = made.filter((name) => new Date(startOf(name)).getUTCDay() === 0);
  expect(kept).toEqual([...sundays.slice(-26, -2), ...made.slice(-14)]);
});

test('any schedule keeps whole chains, 14 days and 26 weeks', () => {
  const step = fc.record({
    laterMs: fc.integer({ min: HOUR_MS, max: 5 * DAY_MS }),
    incremental: fc.boolean(),
  });
  const periods = (names, lengthMs) => [
    ...new Set(names.map((name) => Math.floor((startOf(name) - MONDAY) / lengthMs))),
  ];
  const property = fc.property(fc.array(step, { minLength: 60, maxLength: 110 }), (steps) => {
    const { made, backups, kept } = run(steps);
    expect(kept.at(-1)).toBe(made.at(-1));
    expect(backups.filter(({ manifest: { parent } }) => parent && !kept.includes(parent))).toEqual([]);
    expect(periods(kept, DAY_MS).slice(-14)).toEqual(periods(made, DAY_MS).slice(-14));
    expect(periods(kept, 7 * DAY_MS).slice(-26)).toEqual(periods(made, 7 * DAY_MS).slice(-26));
  });
  fc.assert(property, { seed: 1, numRuns: 10 });
});

test('an unfinished backup goes once it is abandoned, and a damaged one stays', () => {
  const aged = (days, state) => ({ name: backupName(MONDAY - days * DAY_MS, true), state });
  const backups = [aged(900, 'damaged'), aged(4, 'unfinished'), aged(1, 'unfinished')];
  expect(expiredBackups(backups, POLICY, MONDAY)).toEqual([backups[1].name]);
});
