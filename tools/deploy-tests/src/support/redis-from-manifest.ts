import assert from 'node:assert';
import {
  claimPort,
  freePort,
  fromDebian,
  LOOPBACK,
  until,
  type ServerProcess,
  type Site,
} from '@shorthop/cluster';
import { find, startOf, type Labels, type Resource } from './manifests';
import { run } from './programs';

/** Redis talks to its peers on a port this much higher than its own. */
const BUS_OFFSET = 10_000;

async function freePortWithBus(): Promise<number> {
  const port = (await freePort()) - BUS_OFFSET;
  return (await claimPort(port)) ? port : freePortWithBus();
}

export interface ManifestRedis {
  /** The first node, as `host:port`. */
  address(): string;
  /** Ends every node, starts each at a new address with its old volume, and runs the joining job. */
  moveAll(): Promise<void>;
}

/** The production overlay's Redis Cluster, from its StatefulSet's command and its joining job's script. */
export async function startManifestRedis(
  site: Site,
  resources: Resource[],
  secrets: Record<string, Labels>,
): Promise<ManifestRedis> {
  fromDebian('redis-server', 'redis-server');
  const node = startOf(find(resources, 'StatefulSet', 'redis'), resources, secrets);
  const job = startOf(find(resources, 'CronJob', 'redis-join'), resources, secrets);
  const env = { ...job.env, PATH: process.env.PATH };
  const volumes = job.args.slice(2).map(() => site.folder('redis'));
  const ask = (port: number, ...command: string[]): Promise<string> =>
    run(['redis-cli', '-e', '-h', LOOPBACK, '-p', String(port), ...command], { env });
  let nodes: { port: number; server: ServerProcess }[] = [];

  async function startNode(volume: string): Promise<(typeof nodes)[number]> {
    const port = await freePortWithBus();
    const [program = '', ...args] = node.args.map((arg) => (arg === '/data' ? volume : arg));
    const server = site.define(volume, {
      command: [program, ...args, '--bind', LOOPBACK, '--port', String(port)],
      check: () => ask(port, 'ping'),
    });
    await server.start();
    return { port, server };
  }

  async function moveAll(): Promise<void> {
    await Promise.all(nodes.map(({ server }) => server.kill()));
    nodes = await Promise.all(volumes.map(startNode));
    const addresses = nodes.map(({ port }) => `${LOOPBACK}:${port}`);
    await run(['sh', 'k8s/overlays/production/redis-join.sh', ...addresses], { env });
    for (const { port } of nodes) {
      await until(async () => {
        const known = await ask(port, 'cluster', 'nodes');
        for (const address of addresses) assert(known.includes(`${address}@`), known);
        assert.doesNotMatch(known, /fail|disconnected/);
        assert.equal(known.match(/slave/g)?.length, nodes.length / 2);
        assert.match(await ask(port, 'cluster', 'info'), /cluster_state:ok/);
      });
    }
  }

  await moveAll();
  return { address: () => `${LOOPBACK}:${String(nodes[0]?.port)}`, moveAll };
}
