import assert from 'node:assert';
import { Redis } from 'ioredis';
import { redisCommand } from './install';
import { freePort, LOOPBACK } from './ports';
import { userInfoOf, type Security } from './security';
import { together, type Breakable, type ServerProcess } from './server-process';
import type { Site } from './site';
import { until } from './until';

export interface RedisServer extends ServerProcess {
  url: string;
  port: number;
  /** Runs one command on a connection of its own. After `SAVE`, a restart loads that snapshot. */
  command(name: string, ...args: (string | number)[]): Promise<unknown>;
}

export interface RedisServerOptions {
  /** Resolves once it has caught up. `REPLICAOF NO ONE` promotes it. */
  replicaOf?: RedisServer;
  security?: Security;
  /** Further arguments to redis-server. */
  args?: string[];
}

export interface RedisCluster extends Breakable {
  urls: string[];
  /** The roles are those at the start. A replica takes over about two seconds after its primary dies. */
  shards: { primary: RedisServer; replica: RedisServer }[];
}

const SLOTS = 16_384;
const SHARDS = 3;

function listening(port: number, security?: Security): string[] {
  if (!security) return ['--port', String(port)];
  return [
    ...['--port', '0', '--tls-port', String(port), '--tls-auth-clients', 'no'],
    ...['--tls-cert-file', security.certificateFile, '--tls-key-file', security.keyPairFile],
    ...[
      '--user',
      'default',
      'off',
      '--user',
      security.username,
      'on',
      `>${security.password}`,
      '~*',
      '+@all',
    ],
  ];
}

async function untilReplicating(replica: RedisServer): Promise<void> {
  await until(async () => assert.match(String(await replica.command('INFO')), /master_link_status:up/));
}

export async function startRedis(site: Site, options: RedisServerOptions = {}): Promise<RedisServer> {
  const { replicaOf, security, args = [] } = options;
  const port = await freePort();
  const folder = site.folder('redis');
  const url = `${security ? 'rediss' : 'redis'}://${userInfoOf(security)}${LOOPBACK}:${port}`;

  const command: RedisServer['command'] = async (name, ...rest) => {
    const tls = security && { ca: security.certificate };
    const client = new Redis(url, { tls, retryStrategy: null, disconnectTimeout: 0 }).on(
      'error',
      () => undefined,
    );
    return client.call(name, ...rest).finally(() => client.disconnect());
  };
  const process = site.define(folder, {
    command: [
      ...redisCommand(),
      ...listening(port, security),
      ...['--bind', LOOPBACK, '--dir', folder, '--save', '', '--set-proc-title', 'no'],
      ...['--maxmemory', '256mb', '--maxmemory-policy', 'allkeys-lru', '--repl-diskless-sync-delay', '0'],
      ...args,
    ],
    check: () => command('PING'),
  });
  const server = Object.assign(process, { url, port, command });
  await server.start();
  if (replicaOf) {
    await command('REPLICAOF', LOOPBACK, replicaOf.port);
    await untilReplicating(server);
  }
  return server;
}

/** For a replica whose primary has failed. Redis's own election can stall on a busy machine. */
export async function takeOver(replica: RedisServer): Promise<void> {
  await until(async () => {
    const [role] = (await replica.command('ROLE')) as [string];
    if (role !== 'master') await replica.command('CLUSTER', 'FAILOVER', 'TAKEOVER');
    assert.equal(role, 'master');
  });
}

/** Three primaries, each with one replica. */
export async function startRedisCluster(site: Site): Promise<RedisCluster> {
  async function startNode(): Promise<RedisServer & { busPort: number }> {
    const busPort = await freePort();
    const args = [
      '--cluster-enabled',
      'yes',
      '--cluster-port',
      String(busPort),
      '--cluster-node-timeout',
      '1500',
    ];
    // By default a replica that lags, or has never been written to, declines to take over.
    args.push('--cluster-replica-validity-factor', '0', '--repl-ping-replica-period', '1');
    return Object.assign(await startRedis(site, { args }), { busPort });
  }
  const shards = await Promise.all(
    Array.from({ length: SHARDS }, async () => ({ primary: await startNode(), replica: await startNode() })),
  );
  const nodes = shards.flatMap(({ primary, replica }) => [primary, replica]);

  for (const [index, { primary }] of shards.entries()) {
    const firstSlotOf = (shard: number): number => Math.floor((SLOTS * shard) / SHARDS);
    await primary.command('CLUSTER', 'SET-CONFIG-EPOCH', index + 1);
    await primary.command('CLUSTER', 'ADDSLOTSRANGE', firstSlotOf(index), firstSlotOf(index + 1) - 1);
  }
  for (const [index, node] of nodes.entries()) {
    for (const { port, busPort } of nodes.slice(index + 1))
      await node.command('CLUSTER', 'MEET', LOOPBACK, port, busPort);
  }
  for (const { primary, replica } of shards) {
    const id = String(await primary.command('CLUSTER', 'MYID'));
    await until(() => replica.command('CLUSTER', 'REPLICATE', id));
  }
  for (const { replica } of shards) await untilReplicating(replica);
  for (const node of nodes) {
    await until(async () => {
      assert.match(String(await node.command('CLUSTER', 'INFO')), /cluster_state:ok/);
      assert.equal(String(await node.command('CLUSTER', 'NODES')).match(/slave/g)?.length, SHARDS);
    });
  }
  return { ...together(nodes), urls: nodes.map(({ url }) => url), shards };
}
