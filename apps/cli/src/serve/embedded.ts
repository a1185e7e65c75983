import type { RequestListener } from 'node:http';
import { MessageChannel } from 'node:worker_threads';
import { openSqliteRouteStore } from '@shorthop/links/sqlite';
import { createMemoryWindowCounter } from '@shorthop/platform';
import { watchEmbeddedBackups } from '../backup/ledger/watch-embedded';
import { prepareDataDir, readOrMakeSecret } from '../data-dir';
import { lowerPriority } from '../priority';
import type { Settings } from '../settings/settings';
import type { AccountsThread } from '../threads/accounts-thread';
import type { AnalyticsThread } from '../threads/analytics-thread';
import type { ShorteningThread } from '../threads/shortening-thread';
import { startThread } from '../threads/start-thread';
import type { RunningRoles } from './roles';

/**
 * All five roles on SQLite. This thread answers visits; whatever syncs a disk or takes long has another.
 * `answerEarly` gets the listener before those have started: it serves visits, and other calls wait for them.
 */
export async function startEmbedded(
  settings: Settings,
  answerEarly: (listener: RequestListener) => void,
): Promise<RunningRoles> {
  prepareDataDir(settings.DATA_DIR);
  const secret = settings.SECRET ?? readOrMakeSecret(settings.DATA_DIR);
  const backups = await watchEmbeddedBackups(settings.DATA_DIR);
  // Before shortening opens the same file, so that neither waits on the other's migration.
  const routes = openSqliteRouteStore(settings.DATA_DIR);
  const { port1, port2 } = new MessageChannel();

  // Visits need no worker, so all but the slowest to start leave the cores to this thread's modules.
  const shortening = startThread<ShorteningThread>('shortening', { settings, secret, peer: port1 });
  const loading = Promise.all([
    import('@shorthop/http'),
    import('@shorthop/clicks'),
    import('@shorthop/redirect'),
    import('./start-gateway'),
  ]);
  await Promise.race([loading, shortening.started]);
  const [http, clickLib, redirectRole, gatewayRole] = await loading;
  const accounts = startThread<AccountsThread>('accounts', { settings, secret });
  const analytics = startThread<AnalyticsThread>('analytics', { settings, secret, peer: port2 });
  const threads = [shortening, accounts, analytics];
  const started = Promise.all(threads.map((thread) => thread.started));
  // A failure is thrown below, where it is awaited.
  started.catch(() => undefined);

  const clicks = clickLib.createClickRecorder({ sink: analytics.api.sink });
  const upstream = shortening.api.url().then((url) => http.createUpstream('shortening', [url]));
  const gateway = await gatewayRole.startGateway(settings, secret, {
    stores: accounts.api.stores,
    counter: createMemoryWindowCounter(),
    redirect: redirectRole.createRedirect({ routes, clicks, clock: Date.now }),
    shortening: shortening.api.service,
    shorteningUpstream: { call: async (attempt, options) => (await upstream).call(attempt, options) },
  });
  answerEarly(gateway.listener);
  await started;
  lowerPriority('other threads');

  return {
    listener: gateway.listener,
    threadMetrics: () => Promise.all(threads.map((thread) => thread.metrics())),
    async stop() {
      await gateway.stop();
      (await upstream).stop();
      await clicks.stop();
      routes.close();
      await backups.stop();
      for (const thread of threads) await thread.stop();
    },
  };
}
