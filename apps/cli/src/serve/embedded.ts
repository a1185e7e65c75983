import { join } from 'node:path';
import { domainSourceOf, noLinkCache } from '@shorthop/links';
import { openSqliteHostHistory, openSqliteRouteStore } from '@shorthop/links/sqlite';
import { createMemoryWindowCounter, DAY_MS, MINUTE_MS, repeat } from '@shorthop/platform';
import { openUnusedSpace } from '@shorthop/platform/sqlite';
import { claimDataDir } from '../data-dir/claim';
import { readOrMakeSecret } from '../data-dir/secret';
import { listClickLogOnceMade } from '../data-dir/store-list';
import { guardEmbeddedClock, watchEmbeddedBackups } from '../maintenance/watch-embedded';
import type { Settings } from '../settings/settings';
import { spendUsesOnThread } from '../threads/spend-uses-on-thread';
import type { Adapters } from './adapters';
import type { Keep } from './role-table';

/** Runs on the main thread before any role starts. Resolves to the secret. */
export async function prepareEmbedded({ DATA_DIR, SECRET }: Settings, keep: Keep): Promise<string> {
  keep(claimDataDir(DATA_DIR));
  const secret = SECRET ?? readOrMakeSecret(DATA_DIR);
  keep(await watchEmbeddedBackups(DATA_DIR));
  // Two threads open the links, and neither should time out while the other migrates them.
  openSqliteHostHistory(DATA_DIR).close();
  return secret;
}

export function embeddedAdapters({ DATA_DIR, CLICK_RETENTION_DAYS }: Settings, keep: Keep): Adapters {
  function open<Opened extends { close(): void }>(opener: (dataDir: string) => Opened): Opened {
    const opened = opener(DATA_DIR);
    keep({ stop: async () => opened.close() });
    return opened;
  }

  function clearUnusedSpaceDaily(name: string): void {
    const space = open((dataDir) => openUnusedSpace(join(dataDir, name)));
    keep(
      repeat(`clear the unused space of ${name}`, DAY_MS, (stopping) => space.clear(stopping), {
        retryMs: 10 * MINUTE_MS,
      }),
    );
  }

  return {
    async gatewayStores() {
      const { stores } = open((await import('@shorthop/gateway/sqlite')).openSqliteStorage);
      clearUnusedSpaceDaily('accounts.db');
      return stores;
    },
    async shorteningStores() {
      // It also covers the gateway's jobs, which start later in the same thread.
      keep(guardEmbeddedClock(DATA_DIR));
      const { stores } = open((await import('@shorthop/shortening/sqlite')).openSqliteStorage);
      for (const name of ['links.db', 'shortening.db', 'mail.db']) clearUnusedSpaceDaily(name);
      return stores;
    },
    keygenStores: async () => open((await import('@shorthop/keygen/sqlite')).openSqliteStorage).stores,
    async analyticsStores() {
      if (CLICK_RETENTION_DAYS !== undefined) keep(guardEmbeddedClock(DATA_DIR));
      const storage = (await import('@shorthop/analytics/duckdb')).openDuckDbStorage(DATA_DIR);
      keep({ stop: () => storage.close() });
      keep(await (await import('../backup/click-endpoint')).serveClickLog(DATA_DIR, storage.datasets[0]));
      keep(listClickLogOnceMade(DATA_DIR, () => storage.connect()));
      return storage.stores;
    },
    routes: async () => open(openSqliteRouteStore),
    domainSource: async () => domainSourceOf(open(openSqliteHostHistory).stores),
    useCounters: async () => keep(spendUsesOnThread(DATA_DIR)),
    linkCache: async () => noLinkCache,
    visitorKeys: async () => (await import('@shorthop/clicks')).createFileKeyStore(DATA_DIR),
    windowCounter: () => createMemoryWindowCounter(),
  };
}
