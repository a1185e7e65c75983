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

/** These run many processes and judge them by the clock, so they get the machine to themselves. */
const TIMED_TESTS = 'tools/fault-tests|libs/links/src/redis';
const PARTS: Record<string, string[]> = {
  '--part=cluster': ['--maxWorkers=2', `^(?!.*(${TIMED_TESTS}))`],
  '--part=faults': [TIMED_TESTS],
};

async function runJest(args: string[], settings: Record<string, string>): Promise<void> {
  const command = [join('node_modules', 'jest', 'bin', 'jest.js'), '-c', 'jest.cluster.config.mjs', ...args];
  const jest = spawn(process.execPath, command, {
    cwd: ROOT,
    stdio: 'inherit',
    env: { ...process.env, ...settings, SHORTHOP_TEST_MODE: 'cluster' },
  });
  process.on('SIGTERM', () => jest.kill());
  const [code] = (await once(jest, 'exit')) as [number | null];
  if (code === null) throw new Error('Jest was interrupted.');
  if (code !== 0) process.exitCode = code;
}

try {
  const settings = process.env.SHORTHOP_MONGO_URL
    ? {}
    : (localClusterSettings() ?? (await startCluster(site)).settings);
  const asked = process.argv.slice(2);
  const runs = asked.length > 0 ? [PARTS[String(asked[0])] ?? asked] : Object.values(PARTS);
  for (const args of runs) await runJest(args, settings);
} finally {
  await site.close();
}
