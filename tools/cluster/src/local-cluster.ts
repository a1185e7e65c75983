import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseEnv } from 'node:util';
import { startCluster } from './cluster';
import { CLUSTER_DIR, ENV_FILE } from './paths';
import { createSite } from './site';
import { until } from './until';

const PIDS_FILE = join(CLUSTER_DIR, 'pids.json');

/** The start time tells our server from a later process that was given the same id. */
interface Recorded {
  pid: number;
  startedAt: string;
}

/** Empty once the process has ended. */
function startTimeOf(pid: number): string {
  const { stdout } = spawnSync('ps', ['-p', String(pid), '-o', 'stat=,lstart='], { encoding: 'utf8' });
  const [state = '', ...startedAt] = stdout.trim().split(/\s+/);
  return state.startsWith('Z') ? '' : startedAt.join(' ');
}

const isRunning = ({ pid, startedAt }: Recorded): boolean =>
  startedAt !== '' && startTimeOf(pid) === startedAt;

function recorded(): Recorded[] {
  return existsSync(PIDS_FILE) ? (JSON.parse(readFileSync(PIDS_FILE, 'utf8')) as Recorded[]) : [];
}

/** The settings of the cluster that `up` started, or null unless all of it is still running. */
export function localClusterSettings(): Record<string, string> | null {
  if (!existsSync(ENV_FILE) || !recorded().every(isRunning)) return null;
  return parseEnv(readFileSync(ENV_FILE, 'utf8')) as Record<string, string>;
}

export async function down(): Promise<void> {
  for (const { pid } of recorded().filter(isRunning)) process.kill(pid, 'SIGKILL');
  await until(() => {
    if (recorded().some(isRunning)) throw new Error('A server is still running.');
  });
  rmSync(CLUSTER_DIR, { recursive: true, force: true });
}

export async function up(): Promise<void> {
  if (localClusterSettings()) return;
  await down();
  const site = createSite(CLUSTER_DIR);
  // The servers have a process group of their own, which Ctrl-C does not reach.
  process.once('SIGINT', () => void site.close().then(() => process.exit(130)));
  try {
    const { settings } = await startCluster(site);
    writeFileSync(
      PIDS_FILE,
      JSON.stringify(site.pids().map((pid) => ({ pid, startedAt: startTimeOf(pid) }))),
    );
    const lines = Object.entries(settings).map(([name, value]) => `${name}=${value}\n`);
    writeFileSync(ENV_FILE, lines.join(''), { mode: 0o600 });
  } catch (error) {
    await site.close();
    throw error;
  }
}
