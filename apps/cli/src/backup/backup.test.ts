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
import { DAY_MS, HOUR_MS, MINUTE_MS } from '@shorthop/platform';
import { backUp } from './back-up';
import { markUnfinished } from './inventory';
import { openSqliteMaintenanceStore } from '../maintenance/sqlite-maintenance-store';
import { backupName } from './names';
import { openFolder } from './locations/folder';
import { restore } from './restore';

const root = mkdtempSync(join(tmpdir(), 'shorthop-backup-'));
const opened = [];
let folder, now, source;

afterAll(() => {
  for (const maintenance of opened) maintenance.close();
  rmSync(root, { recursive: true });
});

function memoryDataset(name, kind) {
  const records = new Map();
  let writes = 0;
  return {
    name,
    kind,
    records,
    put: (id, value) =>
      records.set(id, { id, value, createdAt: records.get(id)?.createdAt ?? now, write: ++writes }),
    mark: kind === 'changes' ? async () => writes : undefined,
    async *dump(since) {
      yield [...records.values()].filter(({ write }) => since === null || write > since);
    },
    load: async (page) => page.forEach((record) => records.set(record.id, record)),
    isEmpty: async () => records.size === 0,
  };
}

function newStores() {
  const [links, accounts] = [memoryDataset('links', 'changes'), memoryDataset('accounts', 'whole')];
  const maintenance = openSqliteMaintenanceStore(mkdtempSync(join(root, 'data-')));
  opened.push(maintenance);
  const printed = [];
  const print = (line) => printed.push(line);
  const context = {
    datasets: [accounts, links],
    links: { summaries: async (ids) => ids.map((id) => links.records.get(id) ?? null) },
    maintenance,
    location: openFolder(folder),
    clock: () => now,
    print,
  };
  return {
    links,
    accounts,
    context,
    printed,
    async backUp(incremental = false, laterMs = HOUR_MS, { isClockConfirmed = true } = {}) {
      now += laterMs;
      if (isClockConfirmed) await maintenance.writeClock({ seenAt: now, pauseLeftMs: 0 });
      return backUp(context, { incremental, retention: { daily: 2, weekly: 0 } });
    },
    restore: (name) => restore(context, { name, pageSize: 2, forgetCachedLinks: async () => undefined }),
  };
}

beforeEach(() => {
  folder = join(mkdtempSync(join(root, 'location-')), 'backups');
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

test('a page may hold more than the longest string can', async () => {
  const rules = 'x'.repeat(600_000);
  for (let id = 0; id < 920; id++) source.links.put(id, rules);
  expect((await source.backUp()).files[0].records).toBe(923);
}, 120_000);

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
  ['a newer format', (_, last) => writeFileSync(manifest(last), '{"format":99}'), 'newer Shorthop'],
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
    await target.context.maintenance.restoring(),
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

  await markUnfinished(source.context.location, backupName(now, true));
  const target = newStores();
  expect((await target.restore()).name).toBe(name);
  expect(target.printed[0]).toContain('never finished');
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
  expect([target.accounts.records, await target.context.maintenance.restoring()]).toEqual([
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

test.each([0, 1])('a changed byte in backup %i of the chain makes the next one full', async (index) => {
  const chain = [await source.backUp(), await source.backUp(true)];
  rewrite(links(join(folder, chain[index].name)), (bytes) => bytes.with(12, ~bytes[12]));
  const next = await source.backUp(true);
  expect([next.parent, source.printed.join()]).toEqual([null, expect.stringContaining('fails its checksum')]);
  expect((await newStores().restore()).name).toBe(next.name);
});

test('a store that was put back to an older state gets a full backup', async () => {
  await source.backUp();
  source.links.mark = async () => 1;
  expect((await source.backUp(true)).parent).toBeNull();
});

test('empty stores cannot hide the newest state', async () => {
  await source.backUp();
  await expect(newStores().backUp()).rejects.toThrow('would hide');
});

test('nor can a new installation that has an account and a link, though any restored one can go on', async () => {
  const { name } = await source.backUp();
  source.links.put('d', 'later');
  await source.backUp(true);
  const [fresh, restored] = [newStores(), newStores()];
  fresh.accounts.put('admin', 1);
  fresh.links.put('a', 'the same alias');
  await expect(fresh.backUp()).rejects.toThrow("are another Shorthop's");
  expect(readdirSync(folder)).toHaveLength(2);

  rewrite(links(join(folder, (await source.backUp()).name)), (bytes) => bytes.with(0, 0));
  await expect(fresh.backUp()).rejects.toThrow("are another Shorthop's");
  await restored.restore(name);
  expect((await restored.backUp()).sequence).toBe(4);
});

describe.each([3650 * DAY_MS, -3650 * DAY_MS, -5 * MINUTE_MS, 0])('a backup dated %i ms off', (offsetMs) => {
  async function restoredValue() {
    const target = newStores();
    await target.restore();
    return target.links.records.get('a').value;
  }

  test('removes nothing, blocks nothing, and is the newest until the next', async () => {
    const made = [await source.backUp(), await source.backUp(false, DAY_MS)];
    source.links.put('a', 'under the wrong clock');
    made.push(await source.backUp(false, offsetMs, { isClockConfirmed: false }));
    expect(readdirSync(folder).sort()).toEqual(made.map(({ name }) => name).sort());
    expect(await restoredValue()).toBe('under the wrong clock');

    source.links.put('a', 'afterwards');
    await source.backUp(true, MINUTE_MS - offsetMs);
    expect(await restoredValue()).toBe('afterwards');
    expect(readdirSync(folder)).toEqual(expect.arrayContaining([made[0].name, made[1].name]));
  });

  test('expires like any other', async () => {
    await source.backUp(false, offsetMs, { isClockConfirmed: false });
    now -= offsetMs;
    const kept = [];
    for (let day = 0; day < 3; day++) kept.push((await source.backUp(false, DAY_MS)).name);
    expect(readdirSync(folder).sort()).toEqual(kept.slice(1));
  });
});

test('a backup from the future that has lost its manifest does not block a restore', async () => {
  rmSync(manifest(join(folder, (await source.backUp(false, 3650 * DAY_MS)).name)));
  const { name } = await source.backUp(true, -3650 * DAY_MS);
  expect((await newStores().restore()).name).toBe(name);
});

test('old backups are removed, except what a kept one builds on, and other files stay', async () => {
  await source.backUp();
  writeFileSync(join(folder, 'notes.txt'), 'mine');
  const kept = [await source.backUp(false, DAY_MS)];
  for (let day = 0; day < 3; day++) kept.push(await source.backUp(true, DAY_MS));
  expect(readdirSync(folder).sort()).toEqual([...kept.map(({ name }) => name), 'notes.txt']);
});
