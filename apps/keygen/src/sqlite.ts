import { join } from 'node:path';
import type { Storage } from '@shorthop/platform';
import { openDatabase } from '@shorthop/platform/sqlite';
import { createSqliteCounterStore } from './counters/sqlite-counter-store';
import type { KeygenStores } from './keygen';

export function openSqliteStorage(dataDir: string): Storage<KeygenStores> {
  const database = openDatabase(join(dataDir, 'keygen.db'));
  return {
    stores: { counters: createSqliteCounterStore(database) },
    datasets: [],
    close: () => database.close(),
  };
}
