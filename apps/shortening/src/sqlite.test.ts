import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openSqliteStorage } from './sqlite';
import { describeShorteningStores } from './stores.contract';

const root = mkdtempSync(join(tmpdir(), 'shorthop-shortening-'));
const opened: { close(): void }[] = [];

afterAll(() => {
  for (const storage of opened) storage.close();
  rmSync(root, { recursive: true });
});

describeShorteningStores(async () => {
  const storage = openSqliteStorage(mkdtempSync(join(root, 'data-')));
  opened.push(storage);
  return storage;
});
