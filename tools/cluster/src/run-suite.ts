import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { startCluster } from './cluster';
import { localClusterSettings } from './local-cluster';
import { ROOT } from './paths';
import { createSite } from './site';

const site = createSite();
// Ctrl-C reaches jest too, and when that has ended the servers are cleared away below.
process.on('SIGINT', () => undefined);

try {
  const settings = process.env.SHORTHOP_MONGO_URL
    ? {}
    : (localClusterSettings() ?? (await startCluster(site)).settings);
  const args = [join('node_modules', 'jest', 'bin', 'jest.js'), '-c', 'jest.cluster.config.mjs'];
  const jest = spawn(process.execPath, [...args, ...process.argv.slice(2)], {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, ...settings, SHORTHOP_TEST_MODE: 'cluster' },
  });
  process.on('SIGTERM', () => jest.kill());
  const [code] = (await once(jest, 'exit')) as [number | null];
  process.exitCode = code ?? 1;
} finally {
  await site.close();
}
