import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { condaCommand, type Site } from '@shorthop/cluster';
import { run } from './programs';

export interface ComposeService {
  command: string[];
  environment: Record<string, string>;
}

/** The services as Compose reads them beside this .env, which takes no engine. */
export async function readCompose(site: Site, dotEnv: string): Promise<Record<string, ComposeService>> {
  const cwd = site.folder('compose');
  copyFileSync('docker-compose.yml', join(cwd, 'docker-compose.yml'));
  writeFileSync(join(cwd, '.env'), dotEnv);
  const compose = await condaCommand('docker-compose', 'docker-compose');
  const text = await run([...compose, 'config', '--format=json'], {
    cwd,
    env: { HOME: cwd, PATH: process.env.PATH },
  });
  return (JSON.parse(text) as { services: Record<string, ComposeService> }).services;
}
