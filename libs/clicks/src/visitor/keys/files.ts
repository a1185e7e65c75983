import { readdir, readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { DailyKey, VisitorKeyStore } from './key-store';

const PREFIX = 'visitor-key-';

/** One file a day in the data folder, so that a restart does not count the day's visitors again. */
export function createFileKeyStore(folder: string): VisitorKeyStore {
  async function keepOrWrite({ date, key }: DailyKey, existing: string[]): Promise<string> {
    const file = join(folder, PREFIX + date);
    const stored = existing.includes(PREFIX + date) ? await readFile(file, 'utf8') : '';
    // A crash or a full disk can leave a file that is too short.
    if (stored.length === key.length) return stored;
    await writeFile(file, key, { mode: 0o600 });
    return key;
  }

  return {
    async agreeOn(offers) {
      const existing = (await readdir(folder)).filter((name) => name.startsWith(PREFIX));
      const outdated = existing.filter((name) => !offers.some(({ date }) => name === PREFIX + date));
      await Promise.all(outdated.map((name) => rm(join(folder, name))));
      return Promise.all(offers.map((offer) => keepOrWrite(offer, existing)));
    },
  };
}
