import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { createSite, fromConda } from '@shorthop/cluster';
import {
  buildWithoutEngine,
  imageCommand,
  imageEnvironment,
  imageSays,
  readStages,
} from './support/dockerfile';
import { run, shellEnvironment } from './support/programs';
import { serve, useShorthop } from './support/use-shorthop';

const site = createSite();
afterAll(() => site.close());

test("the Dockerfile's steps, on Node 24, give a program that serves from its volume", async () => {
  expect(readStages().map(({ from }) => from)).toEqual(['node:24-bookworm', 'node:24-bookworm-slim']);
  const node = await fromConda('nodejs=24');
  const shell = shellEnvironment();
  const PATH = `${join(node, 'bin')}:${shell.PATH}`;
  expect(await run(['node', '--version'], { env: { PATH } })).toMatch(/^v24\./);
  // No earlier step has compiled SQLite for this Node.js, and optimising it would take minutes.
  const root = await buildWithoutEngine(site, { ...shell, PATH, npm_config_nodedir: node, CFLAGS: '-O0' });
  expect(readdirSync(join(root, 'app/node_modules'))).not.toContain('nx');

  const env = { ...imageEnvironment(root, join(node, 'bin')), SHORTHOP_ACCESS: 'private' };
  const server = await serve(site, [...imageCommand('ENTRYPOINT'), ...imageCommand('CMD')], env);
  await useShorthop(server.url, imageCommand('ENTRYPOINT'), env);
  expect(readdirSync(join(root, imageSays('VOLUME')))).toContain('links.db');

  const checkHealth = () =>
    run(imageCommand('HEALTHCHECK'), { env: { ...env, SHORTHOP_PORT: new URL(server.url).port } });
  await checkHealth();
  expect(await server.terminate()).toBe(0);
  await expect(checkHealth()).rejects.toThrow('ECONNREFUSED');
}, 1_500_000);

test('the image runs as a user other than root, by number', () => {
  expect(imageSays('USER')).toMatch(/^[1-9]\d*:[1-9]\d*$/);
});
