import { join } from 'node:path';
import type { Storage } from '@shorthop/platform';
import { migrate, openDatabase } from '@shorthop/platform/sqlite';
import type { AnalyticsStores } from './counts/count-store';
import { clicksSchema } from './counts/sqlite/schema';
import { createSqliteCountStore } from './counts/sqlite/sqlite-count-store';
import { createSqliteDataset } from './counts/sqlite/sqlite-dataset';
import { openTallyTable } from './counts/sqlite/tally-table';

export function openSqliteStorage(dataDir: string): Storage<AnalyticsStores> {
  const file = join(dataDir, 'clicks.db');
  const database = openDatabase(file);
  migrate(database, clicksSchema);
  const table = openTallyTable(database);
  return {
    stores: { counts: createSqliteCountStore(database, table) },
    datasets: [createSqliteDataset(database, file, table)],
    close: () => void database.close(),
  };
}
