import { readdir, rm } from 'node:fs/promises';
import { join } from 'node:path';
import {
  DAY_MS,
  HOUR_MS,
  ignoring,
  mayEraseExpired,
  repeat,
  toRfc3339,
  untilClockChecked,
  type Clock,
  type Stoppable,
} from '@shorthop/platform';

/** As long as an invitation lasts. Confirmations and resets expire sooner. */
const KEPT_MS = 7 * DAY_MS;
/** Other files in the folder are the operator's. A `.part` is left by a crash. */
const MAIL_FILE = /^\d{4}-\d\d-\d\dT[\d.]+Z-[\w-]{22}\.(?:eml|part)$/;

/** A mail file's name starts with this, so the names sort by age. */
export function fileTimeOf(time: number): string {
  return toRfc3339(time).replaceAll(':', '');
}

export async function removeOldMailFiles(folder: string, now: number): Promise<void> {
  const names = (await readdir(folder).catch(ignoring('ENOENT'))) ?? [];
  const oldestKept = fileTimeOf(now - KEPT_MS);
  for (const name of names)
    if (MAIL_FILE.test(name) && name < oldestKept) await rm(join(folder, name), { force: true });
}

/** The files hold addresses and tokens, which must not outlast their accounts for good. */
export function sweepMailFiles(folder: string, clock: Clock): Stoppable {
  return repeat('remove old mail files', HOUR_MS, async () => {
    await untilClockChecked();
    if (mayEraseExpired()) await removeOldMailFiles(folder, clock());
  });
}
