import {
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY_MS, HOUR_MS } from '@shorthop/platform';
import { backUp } from './back-up';
import { markUnfinished } from './inventory';
import { openSqliteLedger } from './ledger/sqlite-ledger';
import { backupName } from './names';
import { openFolder } from './places/folder';
import { restore } from './restore';

const root = mkdtempSync(join(tmpdir(), 'shorthop-backup-'));
const ledgers = [];
let folder, now, source;

afterAll(() => {
  for (const ledger of ledgers) ledger.close();
  rmSync(root, { recursive: true });
});

function memoryDataset(name, kind) {
  const records = new Map();
  return {
    name,
    kind,
    records,
    put: (id, value) => records.set(id, { id, value, at: now }),
    async *dump(since) {
      yield [...records.values()].filter(({ at }) => since === null || at >= since);
    },
    load: async (page) => page.forEach((record) => records.set(record.id, record)),
    isEmpty: async () => records.size === 0,
  };
}

function newStores() {
  const [links, accounts] = [memoryDataset('links', 'changes'), memoryDataset('accounts', 'whole')];
  const ledger = openSqliteLedger(mkdtempSync(join(root, 'data-')));
  ledgers.push(ledger);
  const said = [];
  const say = (line) => said.push(line);
  const job = { datasets: [accounts, links], ledger, place: openFolder(folder), clock: () => now, say };
  return {
    links,
    accounts,
    job,
    said,
    backUp(incremental = false, laterMs = HOUR_MS) {
      now += laterMs;
      return backUp(job, { incremental, retention: { daily: 2, weekly: 0 } });
    },
    restore: (name) => restore(job, { name, pageSize: 2, forgetCachedLinks: async () => undefined }),
  };
}

beforeEach(() => {
  folder = join(mkdtempSync(join(root, 'place-')), 'backups');
  now = Date.UTC(2030, 0, 7);
  source = newStores();
  for (const id of ['a', 'b', 'c']) source.links.put(id, `line\nseparator\u2028🍋${'é'.repeat(200_000)}`);
  source.accounts.put('ann', 1);
});

test('a chain restores the newest state, without what was deleted', async () => {
  await source.backUp();
  source.links.put('a', 'edited');
  source.accounts.records.clear();
  source.accounts.put('bob', 2);
  const { files, parent } = await source.backUp(true);
  expect([parent, files.map(({ records }) => records)]).toEqual(['20300107T010000.000Z-full', [1, 1]]);

  const target = newStores();
  await target.restore();
  expect([target.links.records, target.accounts.records]).toEqual([
    source.links.records,
    source.accounts.records,
  ]);
  await expect(target.restore()).rejects.toThrow('not empty: they hold accounts, links');
});

test('only the owner can read a backup', async () => {
  await source.backUp();
  const paths = ['', ...readdirSync(folder, { recursive: true })];
  expect(paths.map((path) => statSync(join(folder, path)).mode & 0o077)).toEqual([0, 0, 0, 0, 0]);
});

const rewrite = (file, change) => writeFileSync(file, change(readFileSync(file)));
const links = (backup) => join(backup, 'links.jsonl.gz');
const manifest = (backup) => join(backup, 'manifest.json');

test.each([
  [
    'a changed byte',
    (_, last) => rewrite(links(last), (bytes) => bytes.with(12, ~bytes[12])),
    'fails its checksum',
  ],
  ['a cut file', (first) => truncateSync(links(first), 10), 'has 10 bytes'],
  ['a missing file', (first) => rmSync(links(first)), 'lacks'],
  ['a missing manifest', (_, last) => rmSync(manifest(last)), 'has no manifest.json'],
  ['a cut manifest', (_, last) => truncateSync(manifest(last), 50), 'cannot be read'],
  [
    'an edited manifest',
    (_, last) => rewrite(manifest(last), (text) => `${text}`.replace('2030', '2031')),
    'checksum',
  ],
  ['a newer format', (_, last) => writeFileSync(manifest(last), '{"format":2}'), 'newer Shorthop'],
  ['a missing parent', (first) => rmSync(first, { recursive: true }), 'which is missing'],
  ['a new name', (_, last) => renameSync(last, last.replace('20300107T', '20300108T')), 'renamed'],
])('%s is refused before anything is written', async (_, damage, message) => {
  const chain = [await source.backUp(), await source.backUp(true)];
  damage(...chain.map(({ name }) => join(folder, name)));
  const target = newStores();
  await expect(target.restore()).rejects.toThrow(message);
  expect([
    target.links.records.size,
    target.accounts.records.size,
    await target.job.ledger.restoring(),
  ]).toEqual([0, 0, null]);
});

test('an earlier backup can be named', async () => {
  const { name } = await source.backUp();
  source.links.put('d', 'later');
  await source.backUp();
  const target = newStores();
  await expect(target.restore('other')).rejects.toThrow('no finished backup named other');
  await target.restore(name);
  expect([...target.links.records.keys()]).toEqual(['a', 'b', 'c']);
});

test('a backup that fails removes itself, and one that was killed is passed over', async () => {
  const { name } = await source.backUp();
  source.accounts.dump = async function* () {
    yield [{}];
    throw new Error('store is down');
  };
  await expect(source.backUp()).rejects.toThrow('store is down');
  expect(readdirSync(folder)).toEqual([name]);

  await markUnfinished(source.job.place, backupName(now, true));
  const target = newStores();
  expect((await target.restore()).name).toBe(name);
  expect(target.said[0]).toContain('never finished');
});

test('an interrupted restore blocks backups, and goes on with the same backup', async () => {
  const { name } = await source.backUp();
  const target = newStores();
  const { load } = target.accounts;
  target.accounts.load = () => Promise.reject(new Error('disk is full'));
  await expect(target.restore()).rejects.toThrow('disk is full');
  await expect(target.backUp()).rejects.toThrow('has not finished');

  const newer = await source.backUp();
  await expect(target.restore(newer.name)).rejects.toThrow(`hold part of ${name}`);
  target.accounts.load = load;
  expect((await target.restore()).name).toBe(name);
  expect([target.accounts.records, await target.job.ledger.restoring()]).toEqual([
    source.accounts.records,
    null,
  ]);
});

test('a backup is full when it has nothing sound, recent and its own to build on', async () => {
  const first = await source.backUp(true);
  rmSync(links(join(folder, first.name)));
  const afterDamage = await source.backUp(true);
  const afterAWeek = await source.backUp(true, 7 * DAY_MS);
  const target = newStores();
  await target.restore();
  const afterRestore = await target.backUp(true);
  expect([first, afterDamage, afterAWeek, afterRestore].map(({ parent }) => parent)).toEqual([
    null,
    null,
    null,
    null,
  ]);
});

test('neither empty stores nor a clock set back can hide the newest state', async () => {
  await source.backUp();
  await expect(newStores().backUp()).rejects.toThrow('would hide');
  await expect(source.backUp(false, -DAY_MS)).rejects.toThrow('dated in the future');
});

test('old backups are removed, except what a kept one builds on, and other files stay', async () => {
  await source.backUp();
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  const kept = [await source.backUp(false, DAY_MS)];
  for (let day = 0; day < 3; day++) kept.push(await source.backUp(true, DAY_MS));
  expect(readdirSync(folder).sort()).toEqual([...kept.map(({ name }) => name), 'notes.txt']);
});
