import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createSite } from '@shorthop/cluster';
import { run, shellEnvironment } from './support/programs';
import { copySource } from './support/source';
import { serve, useShorthop } from './support/use-shorthop';

const INSTALL_MS = 1_500_000;
const site = createSite();
const repository = site.folder('repository');
const env = shellEnvironment();

async function expectToServe(bin) {
  const settings = { PATH: env.PATH, SHORTHOP_DATA_DIR: site.folder('data') };
  const server = await serve(site, [bin, 'serve'], settings);
  await useShorthop(server.url, [bin], settings);
  expect(await server.terminate()).toBe(0);
}

beforeAll(async () => {
  await copySource(repository);
  const config = ['user.name=test', 'user.email=test@example.com', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Copy']]) {
    await run(['git', ...config.flatMap((pair) => ['-c', pair]), ...args], { cwd: repository });
  }
});

afterAll(() => site.close());

test(
  'the tarball installs globally and serves, with the notices of what it bundles',
  async () => {
    await run(['npm', 'ci', '--ignore-scripts'], { cwd: repository, env });
    const prefix = site.folder('prefix');
    await run(['npm', 'pack', '--pack-destination', prefix], { cwd: repository, env });
    const tarball = join(prefix, readdirSync(prefix)[0]);
    const scripts = '--allow-scripts=better-sqlite3,bcrypt';
    await run(['npm', 'install', '--global', '--prefix', prefix, scripts, tarball], { cwd: prefix, env });
    await expectToServe(join(prefix, 'bin/shorthop'));

    const installed = join(prefix, 'lib/node_modules/shorthop');
    expect(readdirSync(installed)).not.toContain('apps');
    const notices = readFileSync(join(installed, 'dist/THIRD-PARTY-NOTICES.txt'), 'utf8');
    for (const [name, file] of [
      ['express', 'LICENSE'],
      ['mongodb', 'LICENSE.md'],
      ['react-dom', 'LICENSE'],
    ]) {
      expect(notices).toContain(`\n${name} `);
      expect(notices).toContain(readFileSync(join('node_modules', name, file), 'utf8').trim());
    }
  },
  INSTALL_MS,
);

test(
  'a git URL installs into a project and serves',
  async () => {
    const project = site.folder('project');
    const allowScripts = { 'better-sqlite3': true, bcrypt: true };
    writeFileSync(join(project, 'package.json'), JSON.stringify({ private: true, allowScripts }));
    await run(['npm', 'install', `git+file://${repository}`], { cwd: project, env });
    await expectToServe(join(project, 'node_modules/.bin/shorthop'));
  },
  INSTALL_MS,
);
