import assert from 'node:assert';
import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { fromConda } from './install';
import { freePort, LOOPBACK } from './ports';
import type { ServerProcess } from './server-process';
import type { Site } from './site';

export interface MinioServer extends ServerProcess {
  url: string;
  credentials: { accessKeyId: string; secretAccessKey: string };
}

/** An S3 server with no bucket yet. */
export async function startMinio(site: Site): Promise<MinioServer> {
  const program = join(await fromConda('minio-server'), 'bin', 'minio');
  const address = `${LOOPBACK}:${await freePort()}`;
  const url = `http://${address}`;
  const folder = site.folder('minio');
  const credentials = { accessKeyId: 'shorthop', secretAccessKey: randomBytes(16).toString('hex') };
  const server = site.define(folder, {
    command: [program, 'server', '--quiet', '--address', address, join(folder, 'data')],
    env: {
      PATH: process.env.PATH,
      HOME: folder,
      MINIO_ROOT_USER: credentials.accessKeyId,
      MINIO_ROOT_PASSWORD: credentials.secretAccessKey,
      MINIO_BROWSER: 'off',
      // Otherwise it asks its makers for news of a release.
      MINIO_UPDATE: 'off',
    },
    check: async () => assert.ok((await fetch(`${url}/minio/health/cluster`, { redirect: 'error' })).ok),
  });
  await server.start();
  return Object.assign(server, { url, credentials });
}
