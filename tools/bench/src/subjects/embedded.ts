import { mkdtemp } from 'node:fs/promises';
import { join } from 'node:path';
import { openSqliteLinks } from '@shorthop/links/sqlite';
import type { TestSettings } from '@shorthop/testing';
import type { Run } from '../scenario';
import { seedLinks } from '../seed/links';
import { addOwner, frontSettings, serve, type Instance, type Owner } from './instance';

/** A data folder that no server is running on yet. */
export interface Prepared {
  dataDir: string;
  owner: Owner;
  settings: TestSettings;
}

export async function prepareEmbedded(run: Run, links: number): Promise<Prepared> {
  const dataDir = await mkdtemp(join(run.scratch, 'data-'));
  const settings = { ...(await frontSettings()), DATA_DIR: dataDir };
  const server = await serve(run, settings);
  const owner = await addOwner(server.url, settings);
  await server.signal('SIGTERM');

  const storage = openSqliteLinks(dataDir);
  await seedLinks(storage.stores, owner.id, links).finally(() => storage.close());
  return { dataDir, owner, settings };
}

export async function serveEmbedded(run: Run, { owner, settings }: Prepared): Promise<Instance> {
  const { url, pids } = await serve(run, settings);
  return { url, pids, owner, settings: { ...settings, URL: url, API_KEY: owner.apiKey } };
}

export async function startEmbedded(run: Run, links: number): Promise<Instance> {
  return serveEmbedded(run, await prepareEmbedded(run, links));
}
