import type { GatewayStores } from '@shorthop/gateway';
import type { Dataset } from '@shorthop/platform';
import { prepareDataDir } from './data-dir';
import type { Settings } from './settings/settings';

/** Every service's data, for the commands that work on it whether or not a server runs. */
export interface AllStorage {
  gateway: GatewayStores;
  datasets: Dataset[];
  close(): Promise<void>;
}

async function openEmbeddedStorage(dataDir: string): Promise<AllStorage> {
  prepareDataDir(dataDir);
  const gateway = (await import('@shorthop/gateway/sqlite')).openSqliteStorage(dataDir);
  const all = [
    gateway,
    (await import('@shorthop/shortening/sqlite')).openSqliteStorage(dataDir),
    (await import('@shorthop/keygen/sqlite')).openSqliteStorage(dataDir),
    (await import('@shorthop/analytics/sqlite')).openSqliteStorage(dataDir),
  ];
  return {
    gateway: gateway.stores,
    datasets: all.flatMap(({ datasets }) => datasets),
    async close() {
      for (const storage of all) storage.close();
    },
  };
}

export async function openAllStorage(settings: Settings): Promise<AllStorage> {
  if (!settings.isCluster) return openEmbeddedStorage(settings.DATA_DIR);
  return (await import('./serve/cluster-storage')).openClusterStorage(settings);
}
