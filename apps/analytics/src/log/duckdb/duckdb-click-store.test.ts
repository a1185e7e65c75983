import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { DAY_MS } from '@shorthop/platform';
import { migrate, openDatabase } from '@shorthop/platform/sqlite';
import { openDuckDbStorage } from '../../duckdb';
import { clickStoreContract } from '../click-store.contract';
import { figuresOf, finishUpkeep, MIDNIGHT, newLink, newProducer } from '../sample-clicks.contract';
import { linkSchema } from './link-schema';

const scratch = mkdtempSync(join(tmpdir(), 'shorthop-clicks-'));
const newFolder = () => mkdtempSync(join(scratch, 'data-'));
const opened = [];

function open(folder = newFolder()) {
  opened.push(openDuckDbStorage(folder));
  return opened.at(-1);
}

/** The files as a kill would leave them at this moment. */
function copyOf(folder) {
  const copy = newFolder();
  cpSync(folder, copy, { recursive: true });
  return copy;
}

afterAll(async () => {
  for (const storage of opened) await storage.close();
  rmSync(scratch, { recursive: true });
});

clickStoreContract(async () => open());

test('a kill keeps every acknowledged batch and its totals, and a resend is still refused', async () => {
  const [folder, link, produce] = [newFolder(), newLink(), newProducer()];
  const { clicks } = open(folder).stores;
  const batches = [1, 2].map(() => produce(MIDNIGHT, [{ link }, { link }]));
  await clicks.append([batches[0]]);
  await finishUpkeep(clicks);
  await clicks.append([batches[1]]);

  const restarted = open(copyOf(folder)).stores.clicks;
  expect(await restarted.totals([link])).toEqual([4]);
  await restarted.append(batches);
  expect([await restarted.totals([link]), (await figuresOf(restarted, { linkIds: [link] })).clicks]).toEqual([
    [4],
    4,
  ]);
});

test('totals are added up again when their file is lost, dropped clicks included', async () => {
  const [folder, link, produce] = [newFolder(), newLink(), newProducer()];
  const { clicks } = open(folder).stores;
  await clicks.append([produce(MIDNIGHT - DAY_MS, [{ link }]), produce(MIDNIGHT, [{ link }])]);
  await clicks.dropBefore(MIDNIGHT);
  const copy = copyOf(folder);
  for (const end of ['', '-wal', '-shm']) rmSync(join(copy, `clicks.db${end}`));
  expect(await open(copy).stores.clicks.totals([link])).toEqual([2]);
});

test('a log whose file is removed takes no click that it would lose', async () => {
  const [folder, produce] = [newFolder(), newProducer()];
  const { clicks } = open(folder).stores;
  await clicks.append([produce(MIDNIGHT, [{ link: newLink() }])]);
  rmSync(join(folder, 'clicks.duckdb'));
  await expect(clicks.append([produce(MIDNIGHT, [{ link: newLink() }])])).rejects.toThrow(
    'clicks.duckdb is unavailable',
  );
});

test('format 1 converts once, with its journal half folded, also if the conversion is killed', async () => {
  const [folder, produce] = [newFolder(), newProducer()];
  const format1 = { ...linkSchema, migrations: linkSchema.migrations.slice(0, 1), minCompatibleVersion: 1 };
  const old = openDatabase(join(folder, 'clicks.db'));
  migrate(old, format1);
  const lists = JSON.stringify([
    [],
    ['DE', 1],
    ['direct', 1],
    ['phone', 1],
    ['Safari', 1],
    ['iOS', 1],
    ['default', 1],
  ]);
  const tally = old.prepare('INSERT INTO tallies VALUES (?, ?, ?, NULL, 1, 0, 5, ?)');
  for (const [subject, span] of [
    ['/a', 1],
    ['/a', 96],
    ['@owner', 1],
  ])
    tally.run(subject, span, MIDNIGHT / QUARTER_HOUR_MS, lists);
  const batches = [1, 2].map(() =>
    produce(
      MIDNIGHT,
      ['/a', '/b', '/erased'].map((link) => ({ link })),
    ),
  );
  for (const batch of batches)
    old.prepare('INSERT INTO journal (batch) VALUES (?)').run(JSON.stringify(batch));
  old.prepare('INSERT INTO producers VALUES (?, 2)').run(batches[0].producer);
  old.exec(`INSERT INTO fold VALUES (1, '/a'); INSERT INTO erased_links VALUES ('/erased', 5)`);
  old.close();
  const unconverted = copyOf(folder);

  const first = openDuckDbStorage(folder);
  await first.connect();
  await first.close();
  // The log has every row, but the tallies were not dropped yet.
  cpSync(join(folder, 'clicks.duckdb'), join(unconverted, 'clicks.duckdb'));
  for (const dataDir of [folder, unconverted]) {
    const { clicks } = open(dataDir).stores;
    await clicks.append(batches);
    expect(await clicks.totals(['/a', '/b', '/erased', '@owner'])).toEqual([2, 2, 0, 0]);
    expect((await figuresOf(clicks, { linkIds: ['/a'] })).country).toEqual({ DE: 1, unknown: 1 });
  }

  const converted = openDatabase(join(folder, 'clicks.db'));
  expect(() => migrate(converted, format1)).toThrow('from a newer Shorthop');
  converted.close();
});
