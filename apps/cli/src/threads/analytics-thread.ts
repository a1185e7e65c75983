import { createAnalytics } from '@shorthop/analytics';
import { openSqliteStorage } from '@shorthop/analytics/sqlite';
import type { ClickSink } from '@shorthop/clicks';
import type { Stoppable } from '@shorthop/platform';
import { expose } from 'comlink';
import type { ThreadInput } from './start-thread';

export interface AnalyticsThread extends Stoppable {
  sink: ClickSink;
}

export async function start({ settings, peer }: ThreadInput): Promise<AnalyticsThread> {
  const storage = openSqliteStorage(settings.DATA_DIR);
  const analytics = createAnalytics({ stores: storage.stores, clock: Date.now });
  expose(analytics.service, peer);
  return {
    sink: analytics.sink,
    async stop() {
      await analytics.stop();
      storage.close();
    },
  };
}
