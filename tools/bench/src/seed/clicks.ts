import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createClickRecorder } from '@shorthop/clicks';
import { exactId } from '@shorthop/links';
import { DAY_MS, MINUTE_MS, toRfc3339 } from '@shorthop/platform';
import { eventually } from '@shorthop/testing';
import Database from 'better-sqlite3';
import { codeAt, randomBelow } from '../load/traffic';
import { USER_AGENTS } from '../load/visitors';
import type { Run } from '../scenario';
import type { Prepared } from '../subjects/embedded';
import { serve } from '../subjects/instance';

const YEAR_MS = 365 * DAY_MS;
const COUNTRIES = 'US DE GB FR IN BR JP CA ES IT NL AU MX PL SE TR KR ID CH NG'.split(' ');
const REFERRERS = ['', ...Array.from({ length: 200 }, (_, site) => `https://site${site}.example.com/`)];

/** Mostly the first few, as with real countries and referrers. */
function pick(names: string[]): string {
  return names[Math.floor(Math.random() ** 3 * names.length)] ?? '';
}

/**
 * Gives the first link a year of clicks, and answers the path of their statistics. They go into the journal of
 * click batches, from which a server started for the purpose counts them as it would any others.
 */
export async function seedClicks(run: Run, prepared: Prepared, count: number): Promise<string> {
  const database = new Database(join(prepared.dataDir, 'clicks.db'));
  database.pragma('synchronous = OFF');
  const append = database.prepare('INSERT INTO journal (batch) VALUES (?)');
  const recorder = createClickRecorder({
    sink: { send: async (batches) => batches.forEach((batch) => append.run(JSON.stringify(batch))) },
  });

  const firstAt = Date.now() - YEAR_MS - DAY_MS;
  const click = {
    linkId: exactId('', codeAt(0)),
    ownerId: prepared.owner.id,
    automatic: false,
    destination: '',
    city: '',
    visitor: 0,
    isScan: false,
  };
  for (let index = 0; index < count; index += 1) {
    const userAgent = USER_AGENTS[randomBelow(USER_AGENTS.length)] ?? '';
    const at = firstAt + (index / count) * YEAR_MS;
    recorder.record({ ...click, at, userAgent, country: pick(COUNTRIES), referrer: pick(REFERRERS) });
    if (index % 10_000 === 0) await nextTurn();
  }
  await recorder.stop();

  const server = await serve(run, prepared.settings);
  await eventually(() => {
    if (database.prepare('SELECT 1 FROM journal LIMIT 1').get())
      throw new Error('Clicks are still being counted.');
  }, 30 * MINUTE_MS);
  await server.signal('SIGTERM');
  database.close();
  return `/links/${codeAt(0)}/stats?tz=Europe/Berlin&from=${toRfc3339(firstAt)}`;
}
