import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describeOutboxStore } from './outbox-store.contract';
import type { Sender } from './outbox-store';
import { openSqliteOutbox } from './sqlite';

const dataDir = mkdtempSync(join(tmpdir(), 'shorthop-outbox-'));
const opened: { close(): void }[] = [];

function open(sender: Sender) {
  const storage = openSqliteOutbox(dataDir, sender);
  opened.push(storage);
  return storage.stores;
}

afterAll(() => {
  for (const storage of opened) storage.close();
  rmSync(dataDir, { recursive: true });
});

describeOutboxStore(open);

it('leaves no byte of a finished mail on the disk', async () => {
  const onDisk = () => readdirSync(dataDir).map((name) => readFileSync(join(dataDir, name), 'latin1'));
  const outbox = open('gateway');
  const mail = { to: 'private@example.com', subject: 'Hello', text: 'private token '.repeat(1000) };
  await outbox.add({ id: 'erased', mail, queuedAt: 1, expiresAt: 2 }, { key: 'erased', limit: 1 });
  await outbox.claim(1, 2);
  expect(onDisk().some((bytes) => bytes.includes('private'))).toBe(true);

  await outbox.finish('erased');
  expect(onDisk().some((bytes) => bytes.includes('private'))).toBe(false);
});
