import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UnavailableError } from '@shorthop/platform';
import { migrate, openDatabase } from '@shorthop/platform/sqlite';
import { openSqliteStorage } from '../../sqlite';
import { countStoreContract } from '../count-store.contract';
import { datasetContract } from '../dataset.contract';
import { ALWAYS, dumpOf, MIDNIGHT, newLink, newProducer, tidyUp } from '../sample-clicks.contract';
import { clicksSchema } from './schema';
import { createSqliteCountStore } from './sqlite-count-store';
import { openTallyTable } from './tally-table';

const root = mkdtempSync(join(tmpdir(), 'shorthop-clicks-'));
const opened = [];
const newFolder = () => mkdtempSync(join(root, 'data-'));

function open(folder = newFolder()) {
  opened.push(openSqliteStorage(folder));
  return opened.at(-1);
}

afterEach(() => jest.restoreAllMocks());
afterAll(() => {
  for (const storage of opened) storage.close();
  rmSync(root, { recursive: true });
});

describe('counts', () => countStoreContract(open, 100));
describe('dataset', () => datasetContract(open));

test('a process that dies at any step of a fold leaves each click counted once, for a backup too', async () => {
  // Time flies, so each step folds one link.
  let elapsedMs = 0;
  jest.spyOn(performance, 'now').mockImplementation(() => (elapsedMs += 1000));
  const folder = newFolder();
  const links = ['/a', '/b', '/\u{1F34B}', '/\uFF5A'];
  const produce = newProducer();
  const sent = [];

  for (let life = 1; life <= 9; life++) {
    const { stores, datasets } = open(folder);
    sent.push(
      produce(
        MIDNIGHT,
        links.map((link) => ({ link, owner: 'ada' })),
      ),
    );
    await stores.counts.count(sent);
    await stores.counts.tidy(Date.now());

    expect(await stores.counts.totals(links)).toEqual(links.map(() => life));
    expect((await stores.counts.accountTally('ada', ALWAYS, 1)).tally.clicks).toBe(4 * life);
    const counts = (await dumpOf(datasets[0])).filter(({ kind }) => kind === 'count');
    const newest = new Map(counts.map(({ linkId, clicks }) => [linkId, clicks]));
    expect(newest).toEqual(new Map(links.map((link) => [link, life])));
  }
});

test('on a full disk figures can be read, and batches and folds wait for room', async () => {
  const database = openDatabase(join(newFolder(), 'clicks.db'));
  opened.push(database);
  migrate(database, clicksSchema);
  const counts = createSqliteCountStore(database, openTallyTable(database));
  const links = Array.from({ length: 500 }, newLink);
  const produce = newProducer();
  const [first, second] = [0, 1].map(() =>
    produce(
      MIDNIGHT,
      links.map((link) => ({ link })),
    ),
  );
  await counts.count([first]);

  database.pragma('max_page_count = 1');
  await expect(counts.count([second])).rejects.toThrow(UnavailableError);
  await expect(tidyUp(counts)).rejects.toThrow(UnavailableError);
  expect(await counts.totals(links)).toEqual(links.map(() => 1));

  database.pragma('max_page_count = 1000000');
  await counts.count([second]);
  await tidyUp(counts);
  expect(await counts.totals(links)).toEqual(links.map(() => 2));
  expect(database.prepare('SELECT count(*) FROM journal').pluck().get()).toBe(0);
});
