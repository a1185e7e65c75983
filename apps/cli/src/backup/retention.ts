import { DAY_MS } from '@shorthop/platform';
import type { Backup } from './inventory';
import { startOf } from './names';

export interface Retention {
  daily: number;
  weekly: number;
}

/** An unfinished backup this old is not running any more. */
const ABANDONED_MS = 3 * DAY_MS;
/** The epoch fell on a Thursday, and weeks start on Monday. */
const EPOCH_WEEKDAY = 3;

const dayOf = (time: number): number => Math.floor(time / DAY_MS);
const weekOf = (time: number): number => Math.floor((dayOf(time) + EPOCH_WEEKDAY) / 7);

type Dated = Extract<Backup, { state: 'complete' }> & { at: number };

/** A backup dated in the future takes the date of the one made after it, or it would be kept in place of real ones. */
function withDates(backups: Backup[], now: number): Dated[] {
  let at = now;
  return backups
    .filter((backup) => backup.state === 'complete')
    .reverse()
    .map((backup) => {
      if (startOf(backup.name) <= now) at = startOf(backup.name);
      return { ...backup, at };
    })
    .reverse();
}

/** The last backup in each of the newest `count` periods that have one. */
function lastOfEach(backups: Dated[], periodOf: (time: number) => number, count: number): Dated[] {
  const last = new Map(backups.map((backup) => [periodOf(backup.at), backup]));
  return [...last]
    .sort(([a], [b]) => b - a)
    .slice(0, count)
    .map(([, backup]) => backup);
}

/** Names to remove, newest first, so that no backup outlives one that it builds on. A damaged one is never removed. */
export function expiredBackups(backups: Backup[], { daily, weekly }: Retention, now: number): string[] {
  const complete = withDates(backups, now);
  const full = complete.filter(({ manifest }) => manifest.parent === null);
  const kept = [
    // A backup that is running now may build on any of these.
    ...complete.filter(({ at }) => at > now - DAY_MS),
    ...lastOfEach(complete, dayOf, daily),
    // A week's full backup stands for it if it has one, since that needs no chain.
    ...lastOfEach([...complete, ...full], weekOf, weekly),
  ];
  const needed = new Set(kept.flatMap(({ chain }) => chain.map(({ name }) => name)));
  return backups
    .filter(({ name, state }) =>
      state === 'complete'
        ? !needed.has(name)
        : state === 'unfinished' && Math.abs(now - startOf(name)) > ABANDONED_MS,
    )
    .map(({ name }) => name)
    .reverse();
}
