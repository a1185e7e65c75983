import { join } from 'node:path';
import { openSqliteLinks } from '@shorthop/links/sqlite';
import { openSqliteOutbox } from '@shorthop/mail/sqlite';
import type { Storage } from '@shorthop/platform';
import { openDatabase } from '@shorthop/platform/sqlite';
import { sqliteIdempotencyStore } from './idempotency/sqlite-idempotency-store';
import type { ShorteningStores } from './stores';

export function openSqliteStorage(dataDir: string): Storage<ShorteningStores> {
  const links = openSqliteLinks(dataDir);
  const outbox = openSqliteOutbox(dataDir, 'shortening');
  const database = openDatabase(join(dataDir, 'shortening.db'));
  return {
    stores: { links: links.stores, outbox: outbox.stores, idempotency: sqliteIdempotencyStore(database) },
    datasets: links.datasets,
    close() {
      for (const part of [links, outbox, database]) part.close();
    },
  };
}
