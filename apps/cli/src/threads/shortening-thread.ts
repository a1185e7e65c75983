import type { MessagePort } from 'node:worker_threads';
import type { AnalyticsService, ShorteningService } from '@shorthop/contracts';
import { createKeygen } from '@shorthop/keygen';
import { openSqliteStorage as openKeygenStorage } from '@shorthop/keygen/sqlite';
import { noLinkCache } from '@shorthop/links';
import { createMemoryWindowCounter, type Stoppable } from '@shorthop/platform';
import { openSqliteStorage } from '@shorthop/shortening/sqlite';
import { listenPrivately } from '../serve/http-server';
import { startShortening } from '../serve/start-shortening';
import { connectThread, type ThreadInput } from './start-thread';

export interface ShorteningThread extends Stoppable {
  /** Where the gateway forwards API calls. */
  url(): Promise<string>;
  service: ShorteningService;
}

export async function start({ settings, secret, peer }: ThreadInput): Promise<ShorteningThread> {
  const storage = openSqliteStorage(settings.DATA_DIR);
  const keygenStorage = openKeygenStorage(settings.DATA_DIR);
  const shortening = await startShortening(settings, secret, {
    stores: storage.stores,
    cache: noLinkCache,
    counter: createMemoryWindowCounter(),
    keygen: createKeygen(keygenStorage.stores),
    analytics: connectThread<AnalyticsService>(peer as MessagePort),
  });
  const server = await listenPrivately(shortening.listener);
  return {
    url: async () => server.url,
    service: shortening.service,
    async stop() {
      await server.stop();
      await shortening.stop();
      keygenStorage.close();
      storage.close();
    },
  };
}
