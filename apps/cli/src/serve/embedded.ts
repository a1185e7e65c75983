import { MessageChannel } from 'node:worker_threads';
import { createMemoryWindowCounter } from '@shorthop/platform';
import { watchEmbeddedBackups } from '../backup/ledger/watch-embedded';
import { prepareDataDir, readOrMakeSecret } from '../data-dir';
import type { Settings } from '../settings/settings';
import type { AccountsThread } from '../threads/accounts-thread';
import type { AnalyticsThread } from '../threads/analytics-thread';
import type { ShorteningThread } from '../threads/shortening-thread';
import { startThread } from '../threads/start-thread';
import type { RunningRoles } from './roles';

/** All five roles on SQLite. This thread answers visits; whatever syncs a disk or takes long has another. */
export async function startEmbedded(settings: Settings): Promise<RunningRoles> {
  prepareDataDir(settings.DATA_DIR);
  const secret = settings.SECRET ?? readOrMakeSecret(settings.DATA_DIR);
  const backups = await watchEmbeddedBackups(settings.DATA_DIR);
  const { port1, port2 } = new MessageChannel();

  // This thread's own modules load while the others start.
  const [shortening, accounts, analytics, http, clickLib, links, redirectRole, gatewayRole] =
    await Promise.all([
      startThread<ShorteningThread>('shortening', { settings, secret, peer: port1 }),
      startThread<AccountsThread>('accounts', { settings, secret }),
      startThread<AnalyticsThread>('analytics', { settings, secret, peer: port2 }),
      import('@shorthop/http'),
      import('@shorthop/clicks'),
      import('@shorthop/links/sqlite'),
      import('@shorthop/redirect'),
      import('./start-gateway'),
    ]);

  const routes = links.openSqliteRouteStore(settings.DATA_DIR);
  const clicks = clickLib.createClickRecorder({ sink: analytics.api.sink });
  const shorteningUpstream = http.createUpstream('shortening', [await shortening.api.url()]);
  const gateway = await gatewayRole.startGateway(settings, secret, {
    stores: accounts.api.stores,
    counter: createMemoryWindowCounter(Date.now),
    redirect: redirectRole.createRedirect({ routes, clicks, clock: Date.now }),
    shortening: shortening.api.service,
    shorteningUpstream,
  });

  const threads = [shortening, accounts, analytics];
  return {
    listener: gateway.listener,
    threadMetrics: () => Promise.all(threads.map((thread) => thread.metrics())),
    async stop() {
      await gateway.stop();
      shorteningUpstream.stop();
      await clicks.stop();
      routes.close();
      await backups.stop();
      for (const thread of threads) await thread.stop();
    },
  };
}
